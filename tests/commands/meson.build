foreach name : ['build', 'native', 'run', 'starters', 'usage']
  test(name, find_program(name + '.sh'),
    env: cnc_environment,
    depends: core,
    suite: 'commands',
    timeout: 300)
endforeach
