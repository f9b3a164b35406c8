translator_sources += files('dot.c')
translator_sources += files('device_source.c', 'device_text.c')
