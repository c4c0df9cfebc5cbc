# The transfer tests for another platform, which ./run matrix runs. GoogleTest comes from Debian's sources.
googletest = '/usr/src/googletest'
if not fs.is_dir(googletest)
  subdir_done()
endif

googletest_sources = []
googletest_headers = []
foreach directory, name : {'googletest': 'gtest', 'googlemock': 'gmock'}
  googletest_sources += googletest / directory / 'src' / name + '-all.cc'
  googletest_headers += ['-isystem' + googletest / directory, '-isystem' + googletest / directory / 'include']
endforeach

transfer = executable(
  'transfer',
  '../unit/fixture.cpp', '../unit/transfer_test.cpp', googletest_sources,
  cpp_args: googletest_headers,
  dependencies: [support_headers, dependency('threads')],
  link_with: support,
  link_args: ['@' + ffmpeg[1].full_path(), on_windows ? '-static' : []],
  link_depends: ffmpeg[1],
  override_options: 'optimization=0',
  build_by_default: false,
)

alias_target('cross-tests', transfer, mock_driver)
