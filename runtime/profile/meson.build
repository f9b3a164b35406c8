runtime_sources += files('chains.c', 'findings.c', 'profile.c', 'trace.c', 'worker_track.c')
