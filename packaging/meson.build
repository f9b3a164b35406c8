# A program that is linked with a library outside /usr must be told where it is.
run_path = get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${libdir}']
import('pkgconfig').generate(libcnc,
  description: 'Concurrent Collections for CPUs and GPUs',
  libraries: ['-lm', run_path],
  libraries_private: runtime_dependencies,
  variables: ['translator=' + '${prefix}' / get_option('bindir') / 'cnc'])

cmake_folder = get_option('libdir') / 'cmake' / 'cnc'
cmake_values = {'VERSION': meson.project_version()}
foreach folder : ['bindir', 'includedir']
  cmake_values += {folder.to_upper(): run_command(relative_path,
    get_option('prefix') / cmake_folder, get_option('prefix') / get_option(folder),
    check: true).stdout().strip()}
endforeach
foreach name : ['cnc-config.cmake', 'cnc-config-version.cmake']
  configure_file(input: name + '.in', output: name,
    configuration: cmake_values,
    format: 'cmake@',
    install_dir: cmake_folder)
endforeach

install_man('cnc.1')
install_data('completion.bash',
  rename: 'cnc',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions')

meson.override_dependency('cnc', cnc_dep)
meson.override_find_program('cnc', cnc)
