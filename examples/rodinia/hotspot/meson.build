rodinia += executable('hotspot', translate.process('hotspot.cnc'),
  'hotspot.kernels.c', 'hotspot.c', dependencies: rodinia_program)
