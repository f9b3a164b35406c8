rodinia += executable('srad', translate.process('srad.cnc'),
  'srad.kernels.c', 'srad.c', dependencies: rodinia_program)
