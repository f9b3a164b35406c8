openblas = dependency('openblas', required: false, include_type: 'system')
cuda_solvers = []
foreach name : cuda_rpath == '' ? [] : ['cublas', 'cusolver']
  library = cc.find_library(name, dirs: cuda_rpath, required: false)
  cuda_solvers += library.found() ? [library] : []
endforeach
has_cuda_solvers = cuda_solvers.length() == 2

cholesky = []
if openblas.found()
  cholesky += executable('cholesky', translate.process('cholesky.cnc'),
    'cholesky.kernels.c', 'cholesky.c', 'main.c', has_cuda_solvers ? 'cholesky.cuda.c' : [],
    dependencies: [example_program, openblas, has_cuda_solvers ? cuda_dependencies + cuda_solvers : []],
    build_rpath: cuda_rpath)
endif
