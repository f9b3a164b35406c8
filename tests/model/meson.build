test('sleeping, waking and ending', find_program('check.sh'),
  env: cnc_environment,
  suite: 'model',
  timeout: 300)
