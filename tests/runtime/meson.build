foreach name : ['deque', 'memory', 'quota', 'values']
  test(name, executable(name, name + '.c', dependencies: [suite, runtime_dep]), suite: 'runtime')
endforeach

programs = {
  'extremes': files('graphs/shapes.cnc', 'graphs/stream.cnc'),
  'guest': files('graphs/hook.cnc'),
}
foreach name, graphs : programs
  test(name, executable(name, name + '.c', translate.process(graphs),
      dependencies: [suite, graph_program]),
    env: {'MALLOC_PERTURB_': '0'}, # or malloc writes all of an item of 4 GiB
    suite: 'runtime',
    timeout: 300)
endforeach
