# Building FFmpeg needs neither, but without them the tests must fail and not vanish.
gmock = dependency('gmock', required: false)
if not gmock.found() or not clang.found()
  test('unit', python, args: ['-c', 'raise SystemExit("The unit tests need GoogleMock and clang.")'])
  subdir_done()
endif

test_kernels = custom_target(
  'test_kernels',
  input: 'test_kernels.cu',
  output: 'test_kernels.ptx',
  depfile: 'test_kernels.d',
  command: [
    clang, '-S', '-O2', '-std=c++20', '-nocudainc', '-nocudalib', '--cuda-device-only', '--cuda-gpu-arch=sm_50',
    '--cuda-path=/nonexistent', '-Xclang', '-target-feature', '-Xclang', '+ptx63',
    '-I', root, '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@',
  ],
)

suites = {
  'blend': 'Blend', 'borders': 'Borders', 'hdr': 'Hdr', 'pipeline': 'Pipeline', 'canny': 'Edges', 'convert': 'Convert', 'siti': 'Siti', 'rotate': 'Rotate',
  'embedding': 'Embedding', 'fault': 'Fault', 'fit': 'Fit', 'frames': 'Frames', 'preemption': 'Preemption',
  'property': 'Property', 'rejection': 'Rejection', 'kernel': 'Kernel', 'transfer': 'Transfer',
}
unit_sources = ['fixture.cpp', 'guards.cpp']
foreach name, suite : suites
  unit_sources += name + '_test.cpp'
endforeach

unit = executable(
  'unit',
  unit_sources,
  dependencies: [gmock, support_headers],
  link_with: support,
  link_args: ['@' + ffmpeg[1].full_path(), '-Wl,--wrap=posix_memalign,--wrap=realloc'],
  link_depends: ffmpeg[1],
  override_options: 'optimization=0', # all that takes time is in the support library
  build_by_default: false,
)

# This calls the host code directly, where the others use only libavfilter's public API.
internals = executable(
  'internals',
  'planner_test.cpp',
  include_directories: '../../libavfilter',
  dependencies: [gmock, dependency('gtest_main'), support_headers],
  link_args: '@' + ffmpeg[1].full_path(),
  link_depends: ffmpeg[1],
  override_options: 'optimization=0',
  build_by_default: false,
)
test('planner', internals, args: '--gtest_filter=Planner.*', env: test_env)

foreach name, suite : suites
  test(
    name, with_driver,
    args: [unit, '--gtest_filter=' + suite + '.*'], env: test_env, depends: [mock_driver, test_kernels], timeout: 1200,
    is_parallel: name != 'embedding', # it watches the whole GPU's free memory
  )
endforeach
