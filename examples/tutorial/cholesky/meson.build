executable('cholesky', translate.process('cholesky.cnc'),
  'cholesky.kernels.c',
  dependencies: graph_program)
