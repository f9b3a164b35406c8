grande_program = declare_dependency(
  link_with: static_library('grande', 'grande.c', dependencies: example_program),
  dependencies: example_program)

grande = []
subdir('crypt')
subdir('lufact')
subdir('series')
subdir('sor')
subdir('sparsematmult')
