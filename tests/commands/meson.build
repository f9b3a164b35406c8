foreach name : ['build', 'run', 'starters', 'usage']
  test(name, find_program(name + '.sh'),
    env: cnc_environment,
    depends: core,
    suite: 'commands',
    timeout: 300)
endforeach
