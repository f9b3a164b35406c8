rodinia += executable('nw', translate.process('nw.cnc'),
  'nw.kernels.c', 'nw.c', dependencies: rodinia_program,
  c_args: '-DCNC_GRAPH_FOLDER="@0@"'.format(meson.current_source_dir()))
