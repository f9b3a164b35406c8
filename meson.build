project('cnc', 'c',
  version: '0.1.0',
  license: 'BSD-3-Clause',
  meson_version: '>= 1.0',
  default_options: [
    'c_std=c11',
    'warning_level=2',
    'buildtype=debugoptimized',
    'pkgconfig.relocatable=true',
  ])

add_project_arguments('-D_GNU_SOURCE', language: 'c')

cc = meson.get_compiler('c')
root = include_directories('.')
libm = cc.find_library('m', required: false)
threads = dependency('threads')

subdir('cnc')
subdir('steps')
subdir('runtime')
subdir('translator')

# What an installation holds, and all that a graph program needs when it runs.
core = [cnc, libcnc, backends]
alias_target('core', core)

subdir('packaging')
if not meson.is_subproject()
  subdir('examples')
  subdir('tests')
endif
