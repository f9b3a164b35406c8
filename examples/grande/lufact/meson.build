grande += executable('lufact', translate.process('lufact.cnc'),
  'lufact.kernels.c', 'main.c', 'baselines.c',
  dependencies: grande_program)
