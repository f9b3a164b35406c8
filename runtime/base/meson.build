runtime_sources += files('draft.c', 'error.c', 'options.c', 'pool.c', 'spinlock.c',
  'tuple_map.c', 'values.c')
