subdir('mock_cuda')

support_headers = declare_dependency(sources: ffmpeg_ready, compile_args: ffmpeg_headers, include_directories: top)
support = static_library(
  'support',
  'support/reference_scale.cpp', 'support/gpu.cpp', 'support/graph.cpp', 'support/image.cpp', 'support/reference.cpp',
  'support/reference_metrics.cpp', 'support/roots.cpp',
  cpp_args: '-ffp-contract=off',
  include_directories: 'mock_cuda',
  dependencies: support_headers,
  build_by_default: false,
)

with_driver = find_program(root / 'tools/with-driver')
test_env = {'CUDAVF_BUILD': out, 'PYTHONPATH': root / 'tools', 'UBSAN_OPTIONS': 'halt_on_error=1'}
# GCC 12's leak check can misread where the mock driver's thread-local memory lies, and crash.
test_env += {'ASAN_OPTIONS': 'intercept_tls_get_addr=0'}

if meson.is_cross_build()
  subdir('cross')
  subdir_done()
endif

packages = custom_target(
  'python-packages',
  output: 'python.ready',
  command: [find_program(root / 'tools/python-packages'), out / 'python', '@OUTPUT@'],
  depend_files: 'requirements.txt',
)
pytest = [out / 'python/bin/python3', '-m', 'pytest']

subdir('unit')
subdir('cli')

test('fate', with_driver, args: [pytest, files('fate/test_fate.py')], env: test_env, depends: [mock_driver, packages], timeout: 1200)
