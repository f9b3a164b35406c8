executable('pipeline', translate.process('pipeline.cnc'),
  'pipeline.kernels.c', 'pipeline.c',
  dependencies: graph_program)
