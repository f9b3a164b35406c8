probe = executable('probe', translate.process('probe.cnc'), 'probe.kernels.c', 'probe.c',
  dependencies: mapreduce_program)

foreach kind : ['cpu', 'openmp', 'opencl', 'cuda']
  foreach part : ['Text', 'Numbers', 'Library']
    test('mapreduce ' + part.to_lower() + ' on ' + kind, find_program('jobs.py'),
      args: part,
      env: cnc_environment + {
        'BUILD': meson.project_build_root(),
        'CNC_DEVICES': kind,
        'OMP_WAIT_POLICY': 'passive', # other tests want the cores
        'PYTHONDONTWRITEBYTECODE': '1',
        'PYTHONPATH': meson.project_source_root() / 'tests/examples',
        'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
      },
      depends: [core, mapreduce, probe],
      suite: ['mapreduce', kind],
      timeout: 600)
  endforeach
endforeach

# MPICH's launcher cannot pass on a long standard input.
if 'openmpi' in mpi_launchers
  test('mapreduce on ranks', find_program('jobs.py'),
    args: ['Text.test_a_pipe_reads_like_a_file', 'Numbers.test_kmeans'],
    env: cnc_environment + {
      'BUILD': meson.project_build_root(),
      'MPIRUN': mpi_launchers['openmpi'],
      'PYTHONDONTWRITEBYTECODE': '1',
      'PYTHONPATH': meson.project_source_root() / 'tests/examples',
      'RANKS': '3',
    },
    depends: [core, mapreduce],
    suite: ['mapreduce', 'mpi'],
    timeout: 180)
endif
