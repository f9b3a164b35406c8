executable('queens', translate.process('queens.cnc'),
  'queens.kernels.c',
  dependencies: graph_program)
