foreach name : ['parse', 'text']
  test(name, executable(name + '_test', name + '_test.c', dependencies: [translator, suite]),
    suite: 'syntax')
endforeach
