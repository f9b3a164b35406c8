test('names', find_program('names.sh'), env: cnc_environment, depends: core, suite: 'emit')
