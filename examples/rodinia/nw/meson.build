rodinia += executable('nw', translate.process('nw.cnc'),
  'nw.kernels.c', 'nw.c', dependencies: rodinia_program)
