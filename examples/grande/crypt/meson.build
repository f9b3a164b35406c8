grande += executable('crypt', translate.process('crypt.cnc'),
  'crypt.kernels.c', 'main.c', 'baselines.c',
  dependencies: grande_program)
