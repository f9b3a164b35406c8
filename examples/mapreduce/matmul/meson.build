mapreduce += executable('matmul', translate.process('matmul.cnc'),
  'matmul.kernels.c', 'matmul.c', dependencies: mapreduce_program)
