test('search', executable('search', 'search.c', tune_search, dependencies: [suite, translator]),
  suite: 'tune')
test('audition', executable('audition', 'audition.c', dependencies: [suite, runtime_dep]),
  suite: 'tune')

if yaml.found()
  test('tune', python,
    args: files('tune.py'),
    env: program_environment + {'PYTHONPATH': meson.current_source_dir() / '../program'},
    depends: core,
    suite: 'tune',
    timeout: 300)
endif
