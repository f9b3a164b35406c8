paths = executable('paths', translate.process('paths.cnc'), 'paths.kernels.c',
  dependencies: graph_program)
