mapreduce += executable('similarity', translate.process('similarity.cnc'),
  'similarity.kernels.c', 'similarity.c', dependencies: mapreduce_program)
