nvdec = shared_library(
  'nvcuvid',
  'decoder.cpp', ffmpeg_ready,
  soversion: '1',
  cpp_args: ffmpeg_headers,
  include_directories: top,
  gnu_symbol_visibility: 'hidden',
  link_args: '-Wl,-z,nodelete',
  override_options: mock_options,
  build_by_default: false,
)
