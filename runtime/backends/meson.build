# libcnc looks for a back end in cnc-backends beside itself or, until it is installed, here.
backends_dir = get_option('libdir') / 'cnc-backends'
backends = []

cuda_rpath = ''
cuda_dependencies = []
if not get_option('cuda').disabled()
  fs = import('fs')
  nvcc = find_program('nvcc', required: false)
  cuda_roots = nvcc.found() ? [fs.parent(fs.parent(nvcc.full_path()))] : []
  cuda_roots += ['/usr/local/cuda', '/opt/cuda']
  if get_option('toolkit') != ''
    cuda_roots = [get_option('toolkit')]
  endif
  foreach folder : cuda_roots
    if not fs.is_file(folder / 'include' / 'nvrtc.h')
      continue
    endif
    includes = folder == '/usr' ? [] : ['-isystem', folder / 'include']
    libraries = folder / (fs.is_dir(folder / 'lib64') ? 'lib64' : 'lib')
    cudart = cc.find_library('cudart', dirs: libraries, required: false)
    nvrtc = cc.find_library('nvrtc', dirs: libraries, required: false)
    if cudart.found() and nvrtc.found() and cc.has_header_symbol('cuda_runtime_api.h',
        'cudaLibraryLoadData', args: includes)
      cuda_dependencies = [cudart, nvrtc, declare_dependency(compile_args: includes)]
      cuda_rpath = libraries
      break
    endif
  endforeach
  get_option('cuda').require(cuda_rpath != '',
    error_message: 'CUDA 12.8 or later was not found; set -Dtoolkit')
endif

opencl = dependency('OpenCL', required: get_option('opencl'))
has_opencl = opencl.found() and cc.has_header('CL/cl.h', dependencies: opencl,
  required: get_option('opencl'))

wanted = {}
if cuda_rpath != ''
  wanted += {'cuda': {
    'sources': files('cuda/chain.c', 'cuda/compile.c', 'cuda/cuda.c'),
    'dependencies': cuda_dependencies,
    'rpath': cuda_rpath}}
endif
if has_opencl
  wanted += {'opencl': {
    'sources': files('opencl/devices.c', 'opencl/opencl.c', 'opencl/pocl.c', 'opencl/program.c'),
    'dependencies': opencl,
    'rpath': ''}}
endif

preludes = {}
foreach name, backend : wanted
  prelude = custom_target(
    input: [prelude_dir / name + '.h', common_prelude],
    output: name + '_prelude.inc',
    command: [embed, '@INPUT@'],
    capture: true)
  preludes += {name: prelude}
  backends += shared_module(name, backend['sources'], prelude, '../base/error.c',
    name_prefix: 'cnc-',
    include_directories: root,
    dependencies: [backend['dependencies'], threads],
    gnu_symbol_visibility: 'hidden',
    build_rpath: backend['rpath'],
    install: true,
    install_dir: backends_dir,
    install_rpath: backend['rpath'])
endforeach

openmp_runtime = dependency('openmp', required: get_option('openmp'))
if openmp_runtime.found()
  backends += shared_module('openmp', 'openmp/openmp.c',
    name_prefix: 'cnc-',
    include_directories: root,
    dependencies: openmp_runtime,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: backends_dir)
endif

yaml = dependency('yaml-0.1', required: get_option('yaml'))
if yaml.found()
  backends += shared_module('yaml', 'yaml/yaml.c', '../base/error.c',
    name_prefix: 'cnc-',
    include_directories: root,
    dependencies: yaml,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: backends_dir)
endif

# MPI libraries differ in their ABI, so each that is found gets a module.
mpi_libraries = {}
if not get_option('mpi').disabled()
  foreach name, package : {'openmpi': 'ompi-c', 'mpich': 'mpich'}
    mpi = dependency(package, required: false, include_type: 'system')
    if mpi.found()
      mpi_libraries += {name: mpi}
    endif
  endforeach
  if mpi_libraries.keys().length() == 0
    mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
    if mpi.found()
      mpi_libraries += {'mpi': mpi}
    endif
  endif
endif
foreach name, mpi : mpi_libraries
  backends += shared_module(name, 'mpi/mpi.c', '../base/error.c',
    name_prefix: 'cnc-',
    include_directories: root,
    dependencies: mpi,
    gnu_symbol_visibility: 'hidden',
    install: true,
    install_dir: backends_dir)
endforeach

summary({'MPI': mpi_libraries.keys()}, list_sep: ', ', section: 'Back ends')
summary({'OpenMP': openmp_runtime.found(), 'YAML': yaml.found()}, bool_yn: true, section: 'Back ends')
summary({'CUDA': 'cuda' in wanted, 'OpenCL': 'opencl' in wanted}, bool_yn: true, section: 'Back ends')
