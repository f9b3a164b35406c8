runtime_sources += files(
  'batch.c',
  'choice.c',
  'copiers.c',
  'copies.c',
  'devices.c',
  'download.c',
  'driver.c',
  'failure.c',
  'heap.c',
  'kernel_cache.c',
  'link.c',
  'modules.c',
  'permits.c',
  'placement.c',
  'program.c',
  'route.c',
  'scout.c',
  'table.c',
  'timing.c',
  'tracer.c',
  'trips.c',
  'upload.c')
runtime_sources += custom_target(
  input: prelude_dir / 'copy.h',
  output: 'copy_kernel.inc',
  command: [embed, '@INPUT@'],
  capture: true)
runtime_dependencies += cc.find_library('dl', required: false)
