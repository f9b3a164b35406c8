if mpi_launchers.keys().length() == 0
  subdir_done()
endif

library = 'openmpi' in mpi_launchers ? 'openmpi' : mpi_launchers.keys()[0]
example_dir = meson.project_source_root() / 'examples'
ranks_bench = executable('ranks',
  'cholesky.c', 'growth.c', 'hotspot.c', 'main.c', 'metg.c',
  translate.process('plate.cnc', '../scheduling/stencil.cnc',
    example_dir / 'rodinia/hotspot/hotspot.cnc',
    example_dir / 'tutorial/cholesky/cholesky.cnc'),
  example_dir / 'rodinia/hotspot/hotspot.kernels.c',
  example_dir / 'tutorial/cholesky/cholesky.kernels.c',
  dependencies: [graph_program, mpi_libraries[library]],
  build_by_default: false)

benchmark('ranks', find_program('ranks.sh'),
  args: ranks_bench,
  env: {'MPIRUN': mpi_launchers[library]},
  depends: core,
  suite: 'bench',
  timeout: 0)
