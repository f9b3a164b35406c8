runtime_sources += files('chore.c', 'deque.c', 'grid.c', 'intake.c', 'queue.c', 'sched.c',
  'search.c', 'share.c', 'topology.c', 'worker.c')
