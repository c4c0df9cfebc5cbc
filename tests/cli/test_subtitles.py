"""ass on CUDA frames, against the same filter on software frames. subtitles shares its drawing code."""

import numpy as np
import pytest

from ffmpeg_cli import get_log, read_frames

SCRIPT = r"""[Script Info]
ScriptType: v4.00+
PlayResX: 160
PlayResY: 90
YCbCr Matrix: {matrix}

[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, OutlineColour, BackColour, Outline, Shadow, Alignment
Style: Default,DejaVu Sans,22,&H00FFFFFF,&H00802010,&H60000000,2,2,2

[Events]
Format: Layer, Start, End, Style, Text
Dialogue: 0,0:00:00.20,0:00:00.80,Default,Two lines\Nof text
Dialogue: 1,0:00:00.40,0:00:01.00,Default,{{\move(-9,31,171,99)\alpha&H80&\c&H20C0F0&}}translucent
"""


@pytest.fixture
def draw_subtitles(tmp_path):
    def run(before, options="", matrix="TV.709", reader=read_frames, size="161x91", **arguments):
        (tmp_path / "a.ass").write_text(SCRIPT.format(matrix=matrix))
        source = ("-f", "lavfi", "-i", f"testsrc2=s=160x90:r=10:d=1.2,scale={size}")
        return reader(*source, "-vf", f"{before},ass={tmp_path}/a.ass{options}", **arguments)

    return run


@pytest.mark.parametrize("matrix", ["TV.709", "TV.601", "None"])
@pytest.mark.parametrize(
    ("pixel_format", "options"),
    [("nv12", ""), ("yuv420p", ""), ("yuv444p", ""), ("yuva420p", ""), ("yuva420p", ":alpha=1")],
)
def test_gives_the_software_picture(draw_subtitles, pixel_format, options, matrix):
    before = f"format={pixel_format}" + ",lutyuv=a=100" * ("yuva" in pixel_format)
    expected = draw_subtitles(before, options, matrix)
    assert expected != draw_subtitles(before, ":original_size=1x100", matrix)
    assert draw_subtitles(f"{before},hwupload_cuda", options, matrix) == expected


@pytest.mark.parametrize("pixel_format", ["p010le", "yuv444p16le", "bgr0", "rgb24", "gbrpf32le"])
def test_other_formats_give_the_same_colors(draw_subtitles, pixel_format):
    """The CPU filter scales colors wrongly above 8 bits, and draws limited-range colors in RGB."""
    cpu_format = "nv12" if pixel_format == "p010le" else "yuv444p"
    before = f"lutyuv=y=100:u=128:v=128,format={cpu_format},setparams=colorspace=bt709"
    actual = draw_subtitles(
        f"{before},convert_cuda={pixel_format}",
        f",convert_cuda={cpu_format}:out_color_matrix=bt709:out_range=tv",
    )
    difference = np.frombuffer(actual, np.uint8).astype(int) - np.frombuffer(draw_subtitles(before), np.uint8)
    assert np.abs(difference).max() <= 3  # the 8-bit reference truncates after each of up to six masks


def test_white_on_hdr_is_at_203_nits(draw_subtitles):
    before = "lutyuv=y=16,format=p010le,setparams=colorspace=bt2020nc:color_trc=smpte2084,hwupload_cuda"
    frames = np.frombuffer(draw_subtitles(before, size="160x90"), "<u2").reshape(12, -1)
    assert frames[2, : 160 * 90].max() >> 6 == 573


def test_frames_stay_on_the_gpu(draw_subtitles):
    log = draw_subtitles("hwupload_cuda", reader=get_log, level="debug")
    assert "Inserted" not in log
    assert log.count("Uploading the masks") == 1 + log.count("Change happened") < 12
