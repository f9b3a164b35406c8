# On the CPU the CUDA bodies are left out, as cuBLAS takes longer to load than the runs do.
foreach kind : openblas.found() ? ['cpu', 'cuda'] : []
  test('routines on ' + kind, run_cases,
    args: [kind, files('routines.runs')],
    env: e2e_environment + (kind == 'cpu' ? {'CUDA_HOME': meson.current_source_dir()} : {}),
    depends: core,
    suite: ['linalg', kind],
    timeout: 600)
endforeach
