foreach name : ['deque', 'memory', 'quota', 'values']
  test(name, executable(name, name + '.c', dependencies: [suite, runtime_dep]), suite: 'runtime')
endforeach
