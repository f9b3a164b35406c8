runtime_sources += files('draft.c', 'error.c', 'options.c', 'pool.c', 'spinlock.c', 'thread.c',
  'tuple_map.c', 'values.c')
