translator_sources += files(
  'affine.c', 'components.c', 'domains.c', 'explain.c', 'model.c', 'order.c',
  'plan.c', 'proofs.c', 'reads.c', 'reductions.c', 'scan.c', 'steps.c', 'terms.c', 'triggers.c')
