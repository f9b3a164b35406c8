translator_sources += files('glue.c', 'interface.c', 'ranks.c', 'read.c', 'skeleton.c', 'spelling.c',
  'step_glue.c', 'tuning.c')
