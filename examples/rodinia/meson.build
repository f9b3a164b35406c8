libpng = dependency('libpng', required: get_option('png'))

rodinia_program = declare_dependency(
  link_with: static_library('support', 'support/image.c',
    c_args: libpng.found() ? ['-DHAVE_LIBPNG'] : [],
    include_directories: root,
    dependencies: [libpng, libm]),
  dependencies: example_program)

rodinia = []
foreach name : ['bfs', 'heartwall', 'hotspot', 'kmeans', 'lud', 'nw', 'pathfinder', 'srad']
  subdir(name)
endforeach
