foreach name : ['interface', 'faults', 'projects', 'framework']
  test('habanero ' + name, find_program(name + '.sh'),
    env: cnc_environment,
    depends: core,
    suite: 'habanero',
    timeout: 600)
endforeach
