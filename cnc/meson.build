headers = files('checked.h', 'cnc.h', 'glue.h', 'habanero.h', 'native.h',
  'portable.h', 'ranks.h', 'step.h')
install_headers(headers, subdir: 'cnc')

# These are compiled into the runtime as text. A device's program starts with the prelude of its
# language, then these in order.
prelude_dir = meson.current_source_dir() / 'prelude'
common_prelude = files(
  'prelude/libc.h',
  'prelude/launch.h',
  'portable.h',
  'prelude/atomics.h',
  'prelude/kernel.h',
  'prelude/step.h')
embed = find_program('prelude/embed')
