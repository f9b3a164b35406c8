mapreduce += executable('nbody', translate.process('nbody.cnc'),
  'nbody.kernels.c', 'nbody.c', dependencies: mapreduce_program)
