test('examples of the semantics', find_program('examples.py'),
  args: [cnc, files('../../spec/semantics.md')],
  env: cnc_environment,
  depends: core,
  suite: 'spec',
  timeout: 300)
