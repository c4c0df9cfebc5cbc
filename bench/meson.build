opencl = dependency('OpenCL', required: false)

# FFmpeg as released, to compare with.
stock = custom_target(
  'stock',
  output: ffmpeg_outputs,
  command: [
    build_ffmpeg, '--objects', meson.current_build_dir() / 'stock-objects', '--components', 'peers',
    '--outputs', '@OUTPUT@', '--flags', toolchain_flags, opencl.found() ? ['--enable-opencl'] : [],
  ],
  console: true,
)

measure = static_library(
  'measure',
  'measure.cpp', 'footage.cpp', 'hdr.cpp', 'measures.cpp', 'baselines.cpp', 'preemption.cpp', 'geometry.cpp', 'stopwatch.cpp',
  'sweep.cpp', 'workload.cpp',
  dependencies: support_headers,
  build_by_default: false,
)

programs = []
foreach name, built : {'measure': ffmpeg, 'measure-stock': stock}
  programs += executable(
    name,
    link_whole: [measure, support],
    link_args: '@' + built[1].full_path(),
    link_depends: built[1],
    build_by_default: false,
  )
endforeach

alias_target('bench', programs)
