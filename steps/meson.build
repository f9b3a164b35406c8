# Libraries of steps. Graphs and kernels name their files as cnc/steps/NAME/..., which is where they
# are installed and, through a link, where they are here. Their host code is part of libcnc, and uses
# the runtime only as a program does.
step_library_sources = []
subdir('linalg')
subdir('mapreduce')
