project(
  'cudavf', 'c', 'cpp',
  version: '1.0.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>=0.61',
  default_options: ['buildtype=release', 'optimization=2', 'warning_level=2', 'werror=true', 'b_lundef=false'],
)

add_project_arguments('--std=c++23', language: 'cpp') # cpp_std has this value only since Meson 1.1

python = find_program('python3')
fs = import('fs')
root = meson.current_source_dir()
out = meson.current_build_dir()
on_windows = host_machine.system() == 'windows'
exe = on_windows ? '.exe' : ''

# FFmpeg and nv-codec-headers as released, the tree with our filters in it, and its objects.
sources = out / 'sources'
ffmpeg_tree = out / 'ffmpeg-tree'
ffmpeg_objects = out / 'ffmpeg-objects'

fetch = [python, root / 'tools/sources.py', sources, '--branch', get_option('ffmpeg_branch')]
fetch += ['--headers-version', get_option('headers_version')]
foreach option, flag : {'ffmpeg_source': '--ffmpeg', 'headers_source': '--headers'}
  if get_option(option) != ''
    fetch += [flag, root / fs.expanduser(get_option(option))]
  endif
endforeach
if get_option('own_zlib')
  fetch += ['--zlib', get_option('zlib_source') == '' ? '' : root / fs.expanduser(get_option('zlib_source'))]
endif
message('Getting FFmpeg and nv-codec-headers')
fetched = run_command(fetch, check: false)
if fetched.returncode() != 0
  error(fetched.stderr())
endif

toolchain_flags = [
  '--cc=' + ' '.join(meson.get_compiler('c').cmd_array()),
  '--cxx=' + ' '.join(meson.get_compiler('cpp').cmd_array()),
  '--enable-ffnvcodec',
  '--enable-cuda',
]
clang = find_program('clang-22', 'clang', required: get_option('kernel_compiler') == 'clang')
if get_option('kernel_compiler') == 'nvcc'
  # nvcc 13 rejects GCC 16 as its host compiler.
  nvcc_host_compiler = find_program('g++-15', 'g++-14', 'g++-13', 'g++-12')
  toolchain_flags += ['--enable-cuda-nvcc', '--enable-nonfree', '--nvcc=nvcc -ccbin ' + nvcc_host_compiler.full_path()]
else
  toolchain_flags += ['--enable-cuda-llvm', '--nvcc=' + clang.full_path()]
endif
if meson.is_cross_build()
  triplet = run_command(meson.get_compiler('c').cmd_array(), '-dumpmachine', check: true).stdout().strip()
  toolchain_flags += [
    '--enable-cross-compile', '--cross-prefix=@0@-'.format(triplet), '--pkg-config=pkg-config',
    '--arch=' + host_machine.cpu_family(), '--target-os=' + (on_windows ? 'mingw32' : host_machine.system()),
  ]
endif
if not meson.is_cross_build()
  toolchain_flags += ['--enable-libass', '--enable-libdav1d']
endif
if get_option('shared_libraries')
  toolchain_flags += ['--enable-shared', '--enable-rpath']
endif
if on_windows
  toolchain_flags += '--extra-ldexeflags=-static' # or MinGW's own DLLs would have to come along
endif
if get_option('b_sanitize') != 'none'
  foreach kind : ['cflags', 'cxxflags', 'ldflags']
    toolchain_flags += '--extra-@0@=-g1 -fsanitize=@1@'.format(kind, get_option('b_sanitize'))
  endforeach
  toolchain_flags += '--disable-stripping'
endif

build_ffmpeg = [python, root / 'tools/build_ffmpeg.py', '--sources', sources]

if get_option('own_zlib')
  zlib_sources = []
  foreach name : ['adler32', 'compress', 'crc32', 'deflate', 'inffast', 'inflate', 'inftrees', 'trees', 'uncompr', 'zutil']
    zlib_sources += sources / 'zlib' / name + '.c'
  endforeach
  build_ffmpeg += ['--zlib', static_library('z', zlib_sources, pic: true, override_options: ['warning_level=0', 'werror=false'])]
endif

# The second holds the linker's arguments for FFmpeg's static libraries, and is rewritten when they change.
ffmpeg_outputs = ['ffmpeg' + exe, 'ffmpeg-link-arguments']

# FFmpeg's make knows what is out of date, so it is always asked.
ffmpeg = custom_target(
  'ffmpeg',
  output: ffmpeg_outputs + ['ffprobe' + exe],
  command: [
    build_ffmpeg, '--tree', ffmpeg_tree, '--objects', ffmpeg_objects, '--components', get_option('components'),
    '--outputs', '@OUTPUT@', '--without', get_option('without'), get_option('werror') ? ['--werror'] : [],
    '--flags', toolchain_flags, '--enable-static', '--prefix=' + get_option('prefix'), get_option('configure_flags'),
  ],
  build_by_default: true,
  build_always_stale: true,
  console: true,
)

top = include_directories('.')
ffmpeg_ready = ffmpeg[0]
ffmpeg_headers = ['-D__STDC_CONSTANT_MACROS']
foreach directory : [ffmpeg_objects, ffmpeg_tree, sources / 'nv-codec-headers/include']
  ffmpeg_headers += '-isystem' + directory
endforeach

ffmpeg_headers += '-idirafter' + ffmpeg_tree / 'libavfilter/cudavf' # for generated/

subdir('ptx')
subdir('tests')
if not meson.is_cross_build()
  subdir('bench')
endif

meson.add_install_script(find_program('make'), '-C', ffmpeg_objects, 'install')
