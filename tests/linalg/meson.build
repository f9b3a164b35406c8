foreach kind : openblas.found() ? ['cpu', 'cuda'] : []
  test('routines on ' + kind, run_cases,
    args: [kind, files('routines.runs')],
    env: e2e_environment,
    depends: core,
    suite: ['linalg', kind],
    timeout: 600)
endforeach
