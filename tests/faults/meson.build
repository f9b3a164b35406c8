wrapped = ['malloc', 'calloc', 'realloc', 'reallocarray', 'aligned_alloc', 'strdup', 'asprintf',
  'posix_memalign', 'open_memstream', 'free', 'cnc_cache_refill', 'pthread_create', 'pthread_join',
  'open64', 'openat64', 'fopen64', 'fdopen', 'fflush', 'fclose', 'writev', 'rename', 'renameat']
fault_sources = ['faults.c', 'shim.c', translate.process('medley.cnc'), 'medley.kernels.c']
fault_dependencies = [runtime_dep]

if has_opencl
  wrapped += ['cnc_load_module', 'opencl_keep_context']
  wrapped += ['clCreateContext', 'clCreateCommandQueue', 'clCreateBuffer',
    'clCreateProgramWithSource', 'clCreateProgramWithBinary', 'clCreateKernel', 'clReleaseContext',
    'clReleaseCommandQueue', 'clReleaseMemObject', 'clReleaseProgram', 'clReleaseKernel',
    'clReleaseEvent', 'clFlush', 'clFinish', 'clBuildProgram', 'clSetKernelArg', 'clGetDeviceInfo',
    'clGetEventInfo', 'clEnqueueBarrierWithWaitList', 'clEnqueueMarkerWithWaitList',
    'clEnqueueReadBuffer', 'clEnqueueWriteBuffer', 'clEnqueueMapBuffer', 'clEnqueueNDRangeKernel',
    'clEnqueueUnmapMemObject', 'clGetEventProfilingInfo']
  fault_sources += ['opencl_shim.c', wanted['opencl']['sources'], preludes['opencl']]
  fault_dependencies += opencl
endif

faults = executable('faults', fault_sources,
  link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
  dependencies: fault_dependencies)

test('faults on cpu', faults, args: 'cpu', suite: 'faults', timeout: 300)
if has_opencl
  test('some faults on opencl', faults,
    args: ['opencl', '29'],
    env: device_environment,
    suite: ['faults', 'opencl'],
    timeout: 600)
  test('every fault on opencl', faults,
    args: 'opencl',
    env: device_environment,
    suite: 'long',
    timeout: 3000)
endif
