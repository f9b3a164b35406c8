grande += executable('sparsematmult', translate.process('sparsematmult.cnc'),
  'sparsematmult.kernels.c', 'main.c', 'baselines.c',
  dependencies: grande_program)
