pages = ['README.md', 'docs/data.md', 'docs/debugging.md',
  'docs/host.md', 'docs/language.md', 'docs/steps.md', 'docs/tutorial.md',
  'spec/semantics.md']
foreach page : pages
  test('examples of ' + page, find_program('examples.py'),
    args: [cnc, meson.project_source_root() / page],
    env: cnc_environment,
    depends: core,
    suite: 'spec',
    timeout: 300)
endforeach
