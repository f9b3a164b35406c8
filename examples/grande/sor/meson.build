grande += executable('sor', translate.process('sor.cnc', 'red_black.cnc'),
  'sor.kernels.c', 'red_black.kernels.c', 'main.c', 'graphs.c', 'baselines.c',
  dependencies: grande_program)
