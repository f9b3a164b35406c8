mapreduce_program = declare_dependency(
  link_with: [common_library, static_library('support', 'support/support.c',
    include_directories: root)],
  dependencies: graph_program)

mapreduce = []
foreach name : ['invertedindex', 'kmeans', 'matmul', 'nbody', 'pageviews', 'similarity',
                'stringmatch', 'wordcount']
  subdir(name)
endforeach
