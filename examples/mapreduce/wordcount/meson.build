mapreduce += executable('wordcount', translate.process('wordcount.cnc'),
  'wordcount.kernels.c', 'wordcount.c', dependencies: mapreduce_program)
