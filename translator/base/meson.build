translator_sources += files('arena.c', 'writer.c')
