# How a graph program is built, here and in tests/:
#
#   executable('blur', translate.process('blur.cnc'), 'blur.kernels.c', 'blur.c',
#     dependencies: graph_program)
#
# `translate` writes blur.cnc.h and blur.cnc.c in a folder of that target's own, and runs again when
# the graph, its kernels or their headers change. `process` takes `extra_args: '--no-plan'`, and
# `['-I', folder]` for a header that kernels include from another folder.
translate = generator(cnc,
  arguments: ['translate', '@INPUT@', '-o', '@BUILD_DIR@', '--depfile', '@DEPFILE@', '@EXTRA_ARGS@'],
  output: ['@PLAINNAME@.c', '@PLAINNAME@.h'],
  depfile: '@PLAINNAME@.d')

# The flags of `cnc run`. That leaves the compiler in its GNU mode, which fuses multiplies and adds.
graph_program = declare_dependency(
  compile_args: fast_flags + cc.get_supported_arguments('-ffp-contract=fast'),
  dependencies: [cnc_dep, libm])

subdir('common')
subdir('cholesky')
subdir('rodinia')
subdir('tutorial')
subdir('grande')
subdir('mapreduce')
