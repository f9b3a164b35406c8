executable('smith_waterman', translate.process('smith_waterman.cnc'),
  'smith_waterman.kernels.c', 'smith_waterman.c',
  dependencies: graph_program)
