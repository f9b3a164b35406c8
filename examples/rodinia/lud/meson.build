rodinia += executable('lud', translate.process('lud.cnc'),
  'lud.kernels.c', 'lud.c', dependencies: rodinia_program,
  c_args: '-DCNC_GRAPH_FOLDER="@0@"'.format(meson.current_source_dir()))
