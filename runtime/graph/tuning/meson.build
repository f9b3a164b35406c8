runtime_sources += files('entries.c', 'machine.c', 'trial.c')
