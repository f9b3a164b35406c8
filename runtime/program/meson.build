runtime_sources += files('array.c', 'command.c', 'inputs.c', 'keys.c', 'main.c', 'npy.c',
  'npy_header.c', 'outputs.c', 'text.c')
