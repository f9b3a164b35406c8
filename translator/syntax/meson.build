translator_sources += files('diag.c', 'source.c')
