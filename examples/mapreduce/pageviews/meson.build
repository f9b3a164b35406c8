mapreduce += executable('pageviews', translate.process('pageviews.cnc'),
  'pageviews.kernels.c', 'pageviews.c', dependencies: mapreduce_program)
