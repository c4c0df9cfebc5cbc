# Without x264, x265 or the video this target fails, and so do the tests.
clip_names = [
  'changing.h264', 'deep.hevc', 'depths.h264', 'gray.h264', 'hdr.hevc', 'margins.h264', 'matrices.h264', 'narrow.h264', 'phone.h264', 'plain.h264',
  'sdr.hevc', 'shapes.h264', 'sizes.h264', 'wide.h264',
]
video = '/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4'
clips = custom_target(
  'clips',
  input: 'generate_clips.py',
  output: clip_names,
  command: [python, '@INPUT@', ffmpeg_ready, video, '@OUTDIR@'],
)

letterbox_clips = custom_target(
  'letterbox-clips',
  input: 'generate_letterbox_clips.py',
  output: 'letterboxed.json',
  command: ['env', out / 'python/bin/python3', '@INPUT@', '@OUTPUT@'],
  depends: packages,
)

example = executable(
  'transcode',
  root / 'examples/transcode.cpp',
  dependencies: support_headers,
  link_args: '@' + ffmpeg[1].full_path(),
  link_depends: ffmpeg[1],
  build_by_default: false,
)

suites = ['add', 'chains', 'colors', 'decoder', 'encoder', 'fade', 'negotiation', 'overlay', 'pipelining', 'rotation', 'stack', 'subtitles', 'tonemap']
needs = [mock_driver, clips, packages]
if get_option('components') != 'minimal' # which has neither PNG nor MPEG-2
  suites += ['autocrop', 'bitmap_subtitles', 'cropdetect', 'example', 'first_steps', 'footage', 'graphics', 'opencv', 'recipes', 'siti', 'toolchain']
  needs += [letterbox_clips, example]
endif

foreach name : suites
  test(name, with_driver, args: [pytest, files('test_' + name + '.py')], env: test_env, depends: needs, timeout: 1200)
endforeach
