translator_sources += files('explain.c', 'plan.c')
