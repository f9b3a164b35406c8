gpu_graphs = ['stream.c']
foreach name : ['axpy', 'hybrid', 'stream', 'wavefront']
  gpu_graphs += [translate.process(name + '.cnc'), name + '.kernels.c']
endforeach
gpu_programs = [executable('gpu', 'gpu.c', gpu_graphs,
  dependencies: graph_program,
  build_by_default: false)]
if cuda_rpath != ''
  gpu_programs += executable('pinned', 'pinned.c',
    dependencies: cuda_dependencies,
    build_rpath: cuda_rpath,
    build_by_default: false)
endif
if has_cuda_solvers
  gpu_programs += executable('potrf', 'potrf.c',
    dependencies: [example_program, cuda_dependencies, cuda_solvers],
    build_rpath: cuda_rpath,
    build_by_default: false)
endif
alias_target('gpu-programs', gpu_programs, cholesky, backends)
