foreach kind : ['cpu', 'openmp', 'opencl', 'cuda']
  on_device = cnc_environment + {
    'CNC_DEVICES': kind,
    'HAVE_LIBPNG': libpng.found().to_string(),
    'REFERENCES': shared_data / 'benchmarks',
    'OMP_WAIT_POLICY': 'passive', # other tests want the cores
    'PYTHONDONTWRITEBYTECODE': '1',
    'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  }
  # Each script, and the programs that it runs.
  scripts = {'tutorial': [], 'grande': grande, 'rodinia': rodinia}
  scripts += kind == 'cpu' ? {'rodinia_input': rodinia} : {}
  scripts += kind != 'opencl' and openblas.found() ? {'cholesky': cholesky} : {}
  foreach name, programs : scripts
    test(name + ' on ' + kind, find_program(name + '.py'),
      env: on_device + {'PROGRAMS': meson.project_build_root() / 'examples' / name.split('_')[0]},
      depends: [core, programs],
      suite: ['examples', kind],
      timeout: 600)
  endforeach
endforeach
