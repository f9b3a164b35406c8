runtime_sources += files(
  'arguments.c',
  'census.c',
  'config.c',
  'graph.c',
  'host.c',
  'progress.c',
  'stall.c',
  'stats.c',
  'trace_file.c',
  'trail.c')
