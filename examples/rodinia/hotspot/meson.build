rodinia += executable('hotspot', translate.process('hotspot.cnc'),
  'hotspot.kernels.c', 'hotspot.c', dependencies: rodinia_program,
  c_args: '-DCNC_GRAPH_FOLDER="@0@"'.format(meson.current_source_dir()))
