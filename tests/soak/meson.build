# A few seeds in each group of configurations. `./dev soak` goes on from there.
foreach group, seeds : {'cpu': ['7', '3'], 'opencl': ['18', '1'], 'cuda': ['18', '1']}
  test('random graphs on ' + group, python,
    args: [files('soak.py'), group, '--first', seeds[0], '--graphs', seeds[1]],
    env: program_environment,
    depends: core,
    suite: ['soak', group],
    timeout: 900)
endforeach
