mapreduce += executable('invertedindex', translate.process('invertedindex.cnc'),
  'invertedindex.kernels.c', 'invertedindex.c', dependencies: mapreduce_program)
