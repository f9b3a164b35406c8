rodinia += executable('heartwall', translate.process('heartwall.cnc'),
  'heartwall.kernels.c', 'heartwall.c', 'video.c', dependencies: rodinia_program)
