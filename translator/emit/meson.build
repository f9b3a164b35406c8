translator_sources += files('dot.c')
