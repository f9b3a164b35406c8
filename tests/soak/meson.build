# A few seeds in each group of configurations. `./dev soak` goes on from there.
soak_flags = ['-O0'] + (get_option('b_sanitize') == 'none' ? [] : ['-fsanitize=' + get_option('b_sanitize')])
soak_environment = program_environment + {'CFLAGS': ' '.join(soak_flags)}
soak_slices = {'cpu': ['7', '3'], 'opencl': ['21', '1'], 'cuda': ['21', '1'], 'openmp': ['21', '1']}
if mpi_launchers.keys().length() > 0
  soak_slices += {'mpi': ['21', '1']}
  soak_environment += {'MPIRUN': mpi_launchers[mpi_launchers.keys()[0]]}
endif
foreach group, seeds : soak_slices
  test('random graphs on ' + group, python,
    args: [files('soak.py'), group, '--first', seeds[0], '--graphs', seeds[1]],
    env: soak_environment,
    depends: core,
    suite: ['soak', group],
    timeout: 900)
endforeach

if has_opencl
  # A recent PoCL gets it wrong but for runtime/backends/opencl/pocl.c.
  test('a random graph with conditional barriers', python,
    args: [files('soak.py'), 'opencl', '--first', '34', '--graphs', '1'],
    env: soak_environment,
    depends: core,
    suite: ['soak', 'opencl'],
    timeout: 900)
  test('random graphs on slow queues', python,
    args: [files('soak.py'), 'opencl', '--graphs', '20'],
    env: soak_environment + {'LD_PRELOAD': slow_queues.full_path()},
    depends: [core, slow_queues],
    suite: 'long',
    timeout: 3000)
  test('random graphs under Oclgrind', python,
    args: [files('soak.py'), 'oclgrind', '--graphs', '20'],
    env: soak_environment,
    depends: core,
    suite: 'long',
    timeout: 3000)
  test('planted bugs', python,
    args: files('planted.py'),
    env: program_environment,
    suite: 'long',
    timeout: 3000)
endif
