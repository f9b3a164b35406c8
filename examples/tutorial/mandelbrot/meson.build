executable('mandelbrot', translate.process('mandelbrot.cnc'),
  'mandelbrot.kernels.c', 'mandelbrot.c',
  dependencies: graph_program)
