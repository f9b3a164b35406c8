runtime_sources += files(
  'choice.c',
  'copiers.c',
  'download.c',
  'heap.c',
  'kernel_cache.c',
  'link.c',
  'modules.c',
  'program.c',
  'upload.c')
runtime_sources += custom_target(
  input: prelude_dir / 'copy.h',
  output: 'copy_kernel.inc',
  command: [embed, '@INPUT@'],
  capture: true)
runtime_dependencies += cc.find_library('dl', required: false)
