wordcount_source = meson.project_source_root() / 'examples/mapreduce/wordcount/wordcount'
programs = [core, mapreduce[-1]]
foreach name, sources : {
    'zipf': [],
    'serial': [],
    'in_memory': [translate.process(wordcount_source + '.cnc'), wordcount_source + '.kernels.c']}
  programs += executable(name, name + '.c', sources,
    dependencies: mapreduce_program,
    build_by_default: false)
endforeach
benchmark('wordcount', find_program('wordcount.py'),
  args: meson.project_build_root(),
  depends: programs,
  timeout: 0)

nvcc = find_program('nvcc', required: false)
if nvcc.found()
  programs += custom_target(input: 'thrust.cu', output: 'thrust',
    command: [nvcc, '-O3', '-std=c++17', '-arch=native', '@INPUT@', '-o', '@OUTPUT@'])
endif
alias_target('wordcount-bench', programs)
