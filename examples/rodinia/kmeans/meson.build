rodinia += executable('kmeans', translate.process('kmeans.cnc'),
  'kmeans.kernels.c', 'kmeans.c', 'points.c', dependencies: rodinia_program)
