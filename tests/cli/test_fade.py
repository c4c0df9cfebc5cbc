"""fade_cuda against fade, and the dimmed blur of pad_cuda."""

import numpy as np
import pytest

from ffmpeg_cli import ENVIRONMENT, assert_near, assert_same, get_checksums, read_frames


def make_source(pixel_format):
    return (
        "-f",
        "lavfi",
        "-i",
        f"testsrc2=s=70x36:r=10:d=1.2,format={pixel_format}",
        "-pix_fmt",
        pixel_format,
        "-vf",
    )


@pytest.mark.parametrize(
    "options",
    [
        "in:0:4",
        "out:3:7",
        "t=in:st=0.25:d=0.5",
        "out:st=0.3:n=4",
        "in:s=2:d=0.35",
        "out:2:8:enable='not(eq(n,5))'",
    ],
)
def test_has_the_timing_of_fade(options):
    source = make_source("yuv420p")
    assert_same(get_checksums(*source, f"fade_cuda={options}"), get_checksums(*source, f"fade={options}"), 12)


@pytest.mark.parametrize(
    ("pixel_format", "options"),
    [
        ("yuv444p", ""),
        ("yuv444p16le", ""),
        ("yuva420p", ":alpha=1"),
        ("bgra", ":alpha=1"),
        ("bgra", ":c=teal"),
        ("rgb24", ":c=orange"),
        ("gbrp", ""),
    ],
)
def test_has_the_picture_of_fade(pixel_format, options, monkeypatch):
    source = make_source(pixel_format)
    actual = get_checksums(*source, f"fade_cuda=in:1:7{options}")
    monkeypatch.setitem(ENVIRONMENT, "UBSAN_OPTIONS", "")  # a shift in fade overflows at 16 bits
    assert_same(actual, get_checksums(*source, f"fade=in:1:7{options}"), 12)


def test_fades_yuv_to_a_color():
    source = make_source("yuv444p")
    assert_near(
        read_frames(*source, "fade_cuda=out:1:7:c=teal"), read_frames(*source, "fade=out:1:7:c=teal"), 1.5
    )


def test_full_range_fades_to_0():
    assert read_frames(*make_source("yuv420p"), "setparams=range=pc,fade_cuda")[: 70 * 36] == bytes(70 * 36)


@pytest.mark.parametrize("pixel_format", ["gbrp", "rgb24"])
def test_a_translucent_color_dims_only_the_blur(pixel_format):
    def read_image(color):
        chain = f"pad_cuda=111:36:21:0:{color}:fill=blur:format={pixel_format}"
        return (
            np.frombuffer(read_frames(*make_source("gbrp"), chain), np.uint8).reshape(-1, 111).astype(float)
        )

    expected = read_image("white")
    for columns in (slice(0, 21), slice(91, 111)):
        expected[:, columns] += (255 - expected[:, columns]) * 0x40 / 255
    assert np.abs(read_image("white@0x40") - expected).max() <= 0.51
