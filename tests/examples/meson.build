foreach kind : ['cpu', 'opencl', 'cuda']
  on_device = cnc_environment + {
    'CNC_DEVICES': kind,
    'PROGRAMS': meson.project_build_root() / 'examples/grande',
    'PYTHONDONTWRITEBYTECODE': '1',
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  }
  foreach name, programs : {'tutorial': [], 'grande': grande}
    test(name + ' on ' + kind, find_program(name + '.py'),
      env: on_device,
      depends: [core, programs],
      suite: ['examples', kind],
      timeout: 600)
  endforeach
endforeach
