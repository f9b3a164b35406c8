suite_programs = grande + rodinia
alias_target('suite-programs', suite_programs, core)

test('the benchmark runner', find_program('suite_test.py'),
  env: {'BUILD': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'},
  depends: [suite_programs, core],
  suite: 'examples',
  timeout: 300)
