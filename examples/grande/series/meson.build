grande += executable('series', translate.process('series.cnc'),
  'series.kernels.c', 'main.c', 'baselines.c',
  dependencies: grande_program)
