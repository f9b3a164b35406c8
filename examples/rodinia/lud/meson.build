rodinia += executable('lud', translate.process('lud.cnc'),
  'lud.kernels.c', 'lud.c', dependencies: rodinia_program)
