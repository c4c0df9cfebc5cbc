"""PGS subtitles through overlay_cuda, against overlay."""

import struct

import numpy as np
import pytest

from ffmpeg_cli import read_frames

SIZE = (160, 90)
BOX = (40, 60, 32, 8)  # x, y, width and height


def pack_segment(seconds, kind, payload=b""):
    return b"PG" + struct.pack(">IIBH", round(seconds * 90000), 0, kind, len(payload)) + payload


def pack_display_set(seconds, is_visible):
    """A translucent white box, or nothing."""
    x, y, width, height = BOX
    composition = struct.pack(">HHBHBBBB", *SIZE, 0x10, 0, 0x80, 0, 0, is_visible)
    rows = (b"\1" * width + b"\0\0") * height
    image = struct.pack(">HBBBHHH", 0, 0, 0xC0, 0, len(rows) + 4, width, height) + rows
    segments = [(0x16, composition + struct.pack(">HBBHH", 0, 0, 0, x, y) * is_visible)]
    segments += [(0x14, bytes([0, 0, 1, 235, 128, 128, 160])), (0x15, image)] * is_visible
    return b"".join(pack_segment(seconds, *segment) for segment in [*segments, (0x80, b"")])


@pytest.mark.parametrize("before", ["null", "hwupload_cuda"])
def test_gives_the_picture_of_overlay(tmp_path, before):
    path = tmp_path / "subtitles.sup"
    path.write_bytes(pack_display_set(0, False) + pack_display_set(0.3, True) + pack_display_set(0.7, False))
    inputs = (
        "-f",
        "lavfi",
        "-i",
        "color=gray:s=160x90:r=10:d=1,format=yuv420p",
        "-i",
        path,
        "-frames:v",
        "10",
    )
    actual, expected = (
        np.frombuffer(read_frames(*inputs, "-filter_complex", graph), np.uint8).reshape(-1, 160 * 135)
        for graph in (f"[0]{before}[main];[main][1:s]overlay_cuda", "[0][1:s]overlay")
    )
    assert (expected.max(axis=1) > 180).tolist() == [3 <= index < 7 for index in range(10)]
    assert np.abs(actual.astype(int) - expected).max() <= 1
