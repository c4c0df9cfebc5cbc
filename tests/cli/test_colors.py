"""A color stays the same from file to player, whatever the matrix tags on the way."""

import re

import pytest

from ffmpeg_cli import CLIPS, DOWN, NVENC, UP, describe_output, read_frames, run_ffmpeg

# Green 0,191,0 as limited-range Y, U and V.
GREEN = {"bt709": (133, 63, 52), "bt470bg": (112, 72, 58)}
HD, SD = (1280, 720), (720, 576)


def make_source(size, matrix, tag):
    y, u, v = GREEN[matrix]
    graph = f"color=s={size[0]}x{size[1]}:d=0.04,format=yuv420p,lutyuv={y}:{u}:{v},setparams=colorspace={tag}"
    return "-f", "lavfi", "-i", graph


def assert_green(command, size, matrix, tag):
    """The output is NV12."""
    frame = read_frames(*command)
    assert (frame[size[0] * size[1] // 2], *frame[-2:]) == pytest.approx(GREEN[matrix], abs=1.5)
    assert re.findall(r"\b(?:bt709|bt470bg|gbr)\b", describe_output(*command))[:1] == [tag] * (
        tag != "unknown"
    )


@pytest.mark.parametrize(
    "size, matrix", [(HD, "bt709"), ((960, 578), "bt709"), ((1280, 400), "bt709"), (SD, "bt470bg")]
)
def test_untagged_frames_are_taken_as_players_take_them(size, matrix):
    source = make_source(size, matrix, "unknown")
    assert_green((*source, "-vf", f"{UP},convert_cuda=out_color_matrix=bt709,{DOWN}"), size, "bt709", "bt709")
    rgb = read_frames(*source, "-vf", f"{UP},pad_cuda=64:64:fit=cover:format=rgb24,hwdownload,format=rgb24")
    assert tuple(rgb[:3]) == pytest.approx((0, 191, 0), abs=1.5)


@pytest.mark.parametrize("size, source_matrix, matrix", [(HD, "bt470bg", "bt709"), (SD, "bt709", "bt470bg")])
@pytest.mark.parametrize("to_rgb", [f"{UP},convert_cuda=bgr0", "format=bgr0,hwupload_cuda"])
@pytest.mark.parametrize("after", [DOWN, f"crop_cuda,{DOWN},format=yuv420p,format=nv12"])
def test_rgb_becomes_tagged_yuv(size, source_matrix, matrix, to_rgb, after):
    source = make_source(size, source_matrix, source_matrix)
    assert_green((*source, "-vf", f"{to_rgb},convert_cuda=nv12,{after}"), size, matrix, matrix)


@pytest.mark.parametrize(
    "size, matrix, tag, output_tag",
    [
        (HD, "bt709", "unknown", "bt709"),
        (SD, "bt709", "bt709", "bt709"),
        (SD, "bt470bg", "unknown", "unknown"),
    ],
)
def test_downloaded_rgb_becomes_yuv_of_the_right_matrix(size, matrix, tag, output_tag):
    chain = f"{UP},convert_cuda=bgr0,crop_cuda,hwdownload,format=bgr0"
    assert_green(
        (*make_source(size, matrix, tag), "-vf", chain, "-pix_fmt", "nv12"), size, matrix, output_tag
    )


def test_a_matrix_that_the_output_asks_for_is_kept():
    chain = f"format=bgr0,hwupload_cuda,convert_cuda=nv12,{DOWN}"
    assert_green(
        (*make_source(SD, "bt709", "bt709"), "-vf", chain, "-colorspace", "bt709"), SD, "bt709", "bt709"
    )


@pytest.mark.parametrize("tag", ["unknown", "bt470bg"])
def test_an_input_matrix_alone_only_corrects_the_tag(tag):
    chain = f"{UP},convert_cuda=in_color_matrix=bt709,{DOWN}"
    assert_green((*make_source(SD, "bt709", tag), "-vf", chain), SD, "bt709", "bt709")


def test_a_tagged_part_of_an_untagged_stream_gets_the_assumed_matrix(tmp_path):
    clip = tmp_path / "joined.h264"
    run_ffmpeg("-i", CLIPS / "matrices.h264", "-frames:v", "3", "-c", "copy", clip)
    tagged = read_frames("-i", clip, "-vf", f"{UP},convert_cuda=out_color_matrix=bt601,{DOWN}")
    clip.write_bytes((CLIPS / "plain.h264").read_bytes() + clip.read_bytes())
    assert (
        read_frames("-probesize", "32", "-f", "h264", "-i", clip, "-vf", f"{UP},crop_cuda", *NVENC)[
            -len(tagged) :
        ]
        == tagged
    )
