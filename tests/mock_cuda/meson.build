# Never installed: ./run and the tests put this directory on the library path where there is no NVIDIA driver.
mock_options = ['cpp_eh=none', 'cpp_rtti=false']

# The sanitizers cannot follow a fiber from stack to stack. Every access of a kernel is checked anyway.
fibers = static_library(
  'fibers',
  'kernels.cpp', 'kernel_registry.cpp', 'threads.cpp', ffmpeg_ready,
  on_windows ? ['windows/fiber.cpp', 'windows/pin.cpp'] : 'fiber_posix.cpp',
  cpp_args: [ffmpeg_headers, '-ffp-contract=off', '-fno-sanitize=address,thread'],
  include_directories: top,
  gnu_symbol_visibility: 'hidden',
  override_options: mock_options,
  build_by_default: false,
)

# FFmpeg unloads the driver with its last device, but the counts must outlive that.
driver = shared_library(
  on_windows ? 'nvcuda' : 'cuda',
  'api.cpp', 'copies.cpp', 'memory.cpp', 'state.cpp', ffmpeg_ready,
  kwargs: on_windows ? {'name_prefix': ''} : {'soversion': '1'},
  cpp_args: ffmpeg_headers,
  gnu_symbol_visibility: 'hidden',
  link_whole: fibers,
  link_args: on_windows ? '-static' : '-Wl,-z,nodelete',
  override_options: mock_options,
  build_by_default: false,
)

# Each codec has a directory, so that a test can ask for the encoder alone.
codecs = []
if not meson.is_cross_build()
  subdir('nvdec')
  subdir('nvenc')
  codecs = [nvdec, nvenc]
endif

# Meson would put a library that a test depends on ahead of the real driver, so tests depend on this.
mock_driver = custom_target('mock-driver', input: [driver, codecs], output: 'built', command: ['touch', '@OUTPUT@'])
