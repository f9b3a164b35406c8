config = configuration_data()
config.set_quoted('CNC_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

cnc = executable('cnc',
  'arguments.c',
  'check.c',
  'load.c',
  'main.c',
  'report.c',
  'words.c',
  dependencies: translator,
  install: true)
