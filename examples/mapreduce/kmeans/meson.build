mapreduce += executable('kmeans', translate.process('kmeans.cnc'),
  'kmeans.kernels.c', 'kmeans.c', dependencies: mapreduce_program)
