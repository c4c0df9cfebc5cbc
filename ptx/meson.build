check_ptx = find_program('check.py')
built_ptx = ffmpeg_objects / 'libavfilter/cudavf/generated'

test('ptx', check_ptx, args: built_ptx, depends: ffmpeg)
test('ptxas', check_ptx, args: [built_ptx, '--assemble'], depends: ffmpeg, timeout: 600)
