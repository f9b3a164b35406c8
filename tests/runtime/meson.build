foreach name : ['deque', 'exact_sum', 'memory', 'quota', 'values']
  test(name, executable(name, name + '.c', dependencies: [suite, runtime_dep]), suite: 'runtime')
endforeach

test('extremes', executable('extremes', 'extremes.c', 'graphs/lawn.kernels.c',
    translate.process('graphs/films.cnc', 'graphs/lawn.cnc', 'graphs/quarry.cnc',
      'graphs/shapes.cnc', 'graphs/stream.cnc'),
    dependencies: [suite, graph_program]),
  env: {'MALLOC_PERTURB_': '0'}, # or malloc writes all of an item of 4 GiB
  suite: 'runtime',
  timeout: 300)

test('homes', executable('homes', 'homes.c',
    translate.process('graphs/pair.cnc', 'graphs/rows.cnc'),
    dependencies: [suite, graph_program]),
  suite: 'runtime')

test('loops', executable('loops', 'loops.c', translate.process('graphs/fan.cnc'),
    dependencies: [suite, runtime_dep]),
  suite: 'runtime')
