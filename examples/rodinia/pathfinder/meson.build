rodinia += executable('pathfinder', translate.process('pathfinder.cnc'),
  'pathfinder.kernels.c', 'pathfinder.c', dependencies: rodinia_program)
