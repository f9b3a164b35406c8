install_headers('linalg.h', 'cpu.h', 'cuda.h', subdir: 'cnc/steps/linalg')
