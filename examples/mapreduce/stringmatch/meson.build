mapreduce += executable('stringmatch', translate.process('stringmatch.cnc'),
  'stringmatch.kernels.c', 'stringmatch.c', dependencies: mapreduce_program)
