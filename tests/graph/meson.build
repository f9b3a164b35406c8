reading = declare_dependency(
  link_with: static_library('reading', 'reading.c', dependencies: translator),
  dependencies: [translator, suite])

cases_test = executable('cases_test', 'cases_test.c', dependencies: reading)
foreach name : ['collections', 'notations', 'params', 'relations', 'syntax', 'warnings']
  test('diagnostics of ' + name, cases_test,
    env: {'CASES': meson.current_source_dir() / 'cases' / name + '.txt'},
    suite: 'graph')
endforeach

test('graph', executable('graph_test', 'graph_test.c', dependencies: reading), suite: 'graph')
test('limits', executable('limits_test', 'limits_test.c', dependencies: reading),
  suite: 'graph',
  timeout: 120)
test('published graphs', executable('published_test', 'published_test.c', dependencies: reading),
  env: {'GRAPHS': shared_data / 'graphs'},
  suite: 'graph')
test('graphs in spec', executable('fences_test', 'fences_test.c', dependencies: reading),
  env: {'PAGES': meson.project_source_root() / 'spec'},
  suite: 'graph')

# Only compiled here, so that they keep up with the front end. `./dev fuzz` runs them.
static_library('fuzz_graph', '../fuzz/graph.c', '../fuzz/habanero.c', dependencies: translator)
