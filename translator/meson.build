translator_sources = []
subdir('base')
subdir('syntax')
subdir('graph')
subdir('analysis')
subdir('emit')

isl = dependency('isl')
translator = declare_dependency(
  link_with: static_library('translator', translator_sources,
    include_directories: root,
    dependencies: [isl, libm]),
  include_directories: root,
  dependencies: [isl, libm])

subdir('commands')
