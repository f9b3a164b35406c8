foreach name : ['heap', 'kernel_cache']
  test(name, executable(name, name + '.c', dependencies: [suite, runtime_dep]), suite: 'device')
endforeach
test('precedent',
  executable('precedent', '../suite.c', 'precedent.c', translate.process('graphs/twice.cnc'),
    dependencies: [check, runtime_dep]),
  suite: 'device')
if 'cuda' in preludes
  test('nvrtc', executable('nvrtc', 'nvrtc.c', '../../runtime/backends/cuda/compile.c',
      preludes['cuda'],
      dependencies: [suite, runtime_dep, cuda_dependencies],
      build_rpath: cuda_rpath),
    suite: 'device',
    timeout: 120)
endif

device_graphs = ['graphs/eager.c', 'graphs/flood.c']
foreach name : ['broken', 'eager', 'flood', 'macros', 'order', 'ring']
  device_graphs += [translate.process('graphs' / name + '.cnc'), 'graphs' / name + '.kernels.c']
endforeach
# The suite's `main` is named here, since the one in a library would lose to a graph's own.
device_suite = executable('device', '../suite.c', 'device.c', 'flow.c', 'macros.c', device_graphs,
  include_directories: 'graphs',
  dependencies: [check, graph_program])

# PoCL is asked for two devices.
device_environment = {
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  'POCL_DEVICES': 'pthread pthread'}
foreach kind, more : {
    'cpu': {},
    'cuda': {},
    'openmp': {'OMP_NUM_THREADS': '3', 'OMP_WAIT_POLICY': 'passive'},
    'opencl': {}}
  test('devices on ' + kind, device_suite,
    env: device_environment + {'TEST_DEVICE': kind} + more,
    depends: backends,
    suite: ['device', kind],
    timeout: 600)
endforeach

if has_opencl
  slow_queues = shared_module('slow_queues', 'slow_queues.c', dependencies: opencl)
  twin_device = shared_module('twin_device', 'twin_device.c',
    dependencies: opencl,
    link_args: '-Wl,--no-as-needed')
  opencl_driver = executable('opencl_driver', 'opencl_driver.c', 'slow_queues.c',
    wanted['opencl']['sources'], preludes['opencl'],
    dependencies: [suite, runtime_dep, opencl])
  test('slabs and contexts', opencl_driver,
    env: device_environment + {'CK_FORK': 'no'},
    suite: ['device', 'opencl'])
  foreach kind, pair : {'cuda': 'cuda,opencl', 'opencl': 'opencl:0,opencl:1'}
    test('two devices on ' + kind, device_suite,
      env: device_environment + {'TEST_DEVICE': kind, 'TEST_TWO_DEVICES': pair},
      depends: backends,
      suite: ['device', kind],
      timeout: 600)
  endforeach
  test('one device, listed twice', find_program('twin_device.sh'),
    args: [twin_device, device_suite],
    env: cnc_environment + device_environment + {'POCL_DEVICES': 'pthread'},
    depends: core,
    suite: ['device', 'opencl'],
    timeout: 600)
endif

oclgrind = find_program('oclgrind.sh')
test('the macros under Oclgrind', oclgrind,
  args: device_suite,
  env: device_environment + {'TEST_DEVICE': 'opencl', 'CK_RUN_CASE': 'macros'},
  depends: backends,
  suite: 'long',
  timeout: 600)
