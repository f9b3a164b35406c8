probe = executable('probe', translate.process('probe.cnc'), 'probe.kernels.c', 'probe.c',
  dependencies: mapreduce_program)

foreach kind : ['cpu', 'opencl', 'cuda']
  test('mapreduce on ' + kind, find_program('jobs.py'),
    env: cnc_environment + {
      'BUILD': meson.project_build_root(),
      'CNC_DEVICES': kind,
      'PYTHONDONTWRITEBYTECODE': '1',
      'PYTHONPATH': meson.project_source_root() / 'tests/examples',
      'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
    },
    depends: [core, mapreduce, probe],
    suite: ['mapreduce', kind],
    timeout: 600)
endforeach
