"""What the tests of NVDEC share. Without an output format, the CLI downloads the decoder's frames at once."""

import struct

from ffmpeg_cli import CLIPS, DOWN, NVDEC, assert_same, get_checksums, run_ffmpeg
from generate_clips import FRAMES

DOWNLOADED = ("-hwaccel", "cuda")


def remux_clip(tmp_path, *display):
    path = tmp_path / "clip.mp4"
    run_ffmpeg(*display, "-i", CLIPS / "plain.h264", "-c", "copy", path)
    return path


def add_clean_aperture(path, width, height, right, down):
    """Crops an MP4 file, whose index comes last, to this size, with its center moved by so many pixels."""
    data = bytearray(path.read_bytes())
    box = struct.pack(">I4s8i", 40, b"clap", width, 1, height, 1, right, 1, down, 1)
    start = data.rindex(b"moov")
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        start = data.index(parent, start)
        (size,) = struct.unpack_from(">I", data, start - 4)
        struct.pack_into(">I", data, start - 4, size + len(box))
    data[start - 4 + size : start - 4 + size] = box
    path.write_bytes(data)


def assert_equal_to_cpu(clip, gpu, cpu, *options):
    actual = get_checksums(*NVDEC, *options, "-i", clip, "-vf", f"{gpu},{DOWN}")
    assert_same(actual, get_checksums(*DOWNLOADED, *options, "-i", clip, "-vf", f"{cpu},format=nv12"), FRAMES)
