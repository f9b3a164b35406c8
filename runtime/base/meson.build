runtime_sources += files('error.c', 'options.c', 'pool.c', 'spinlock.c', 'tuple_map.c', 'values.c')
