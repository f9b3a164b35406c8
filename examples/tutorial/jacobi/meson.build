executable('jacobi', translate.process('jacobi.cnc'),
  'jacobi.kernels.c', 'jacobi.c',
  dependencies: graph_program)
