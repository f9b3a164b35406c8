rodinia += executable('bfs', translate.process('bfs.cnc'),
  'bfs.kernels.c', 'bfs.c', dependencies: rodinia_program)
