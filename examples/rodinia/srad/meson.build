rodinia += executable('srad', translate.process('srad.cnc'),
  'srad.kernels.c', 'srad.c', dependencies: rodinia_program,
  c_args: '-DCNC_GRAPH_FOLDER="@0@"'.format(meson.current_source_dir()))
