# One program for each runtime, all with the flags of a graph program.
flags = graph_program.partial_dependency(compile_args: true, includes: true)
graphs = files('fibonacci.cnc', 'stencil.cnc', 'tree.cnc', 'wavefront.cnc')
runtimes = {
  'serial': ['serial.c', flags],
  'planned': [['graphs.c', translate.process(graphs)], graph_program],
  'no-plan': [['graphs.c', translate.process(graphs, extra_args: '--no-plan')], graph_program],
}

peers = {
  'openmp': ['openmp.c', dependency('openmp', language: 'c', required: false)],
  'starpu': ['starpu.c', dependency('starpu-1.4', 'starpu-1.3', include_type: 'system', required: false)],
}
if add_languages('cpp', native: false, required: false)
  peers += {'onetbb': ['onetbb.cpp', dependency('tbb', required: false)]}
endif
foreach name, peer : peers
  if peer[1].found()
    runtimes += {name: [peer[0], [peer[1], flags]]}
  endif
endforeach

runners = []
foreach name, parts : runtimes
  runners += executable(name, 'runner.c', parts[0],
    include_directories: root,
    dependencies: parts[1],
    override_options: name == 'onetbb' ? ['cpp_std=c++17'] : [],
    build_by_default: false)
endforeach

alias_target('scheduling', runners, core)
benchmark('scheduling', find_program('scheduling.py'),
  args: meson.project_build_root(),
  depends: [runners, core],
  suite: 'bench',
  timeout: 0)
