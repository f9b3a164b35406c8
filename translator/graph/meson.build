translator_sources += files('expr.c')
