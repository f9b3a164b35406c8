runtime_sources += files('arguments.c', 'graph.c', 'host.c', 'stall.c', 'stats.c',
  'trail.c')
