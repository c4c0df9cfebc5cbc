"""Clips with a display matrix, through NVDEC. Each ends upright exactly once."""

import itertools
import re

import pytest

from decoding import DOWNLOADED, assert_equal_to_cpu, remux_clip
from ffmpeg_cli import (
    BRANCH,
    DOWN,
    NVDEC,
    NVENC,
    FfmpegError,
    assert_near,
    describe_output,
    needs_gpu,
    read_frames,
)


def get_rotation(*arguments):
    return re.findall(r"rotation of (\S+)", describe_output(*arguments))


def assert_upright(clip, chain):
    command = (*NVDEC, "-i", clip, "-vf", chain)
    assert_near(read_frames(*command), read_frames(*DOWNLOADED, "-i", clip, "-pix_fmt", "nv12"), 0)
    assert get_rotation(*command) == []


def test_every_rotation_and_flip(tmp_path, subtests):
    for degrees, flip in itertools.product(("0", "90", "180", "270"), ((), ("-display_hflip",))):
        with subtests.test(degrees=degrees, flip=flip):
            clip = remux_clip(tmp_path, "-display_rotation", degrees, *flip)
            assert_equal_to_cpu(clip, "sobel_cuda,pad_cuda=iw+20:ih:6", "sobel,pad=iw+20:ih:6")
            assert get_rotation(*NVDEC, "-i", clip, "-vf", "sobel_cuda") == []


def test_frames_that_are_not_rotated_keep_their_tag(tmp_path):
    clip = remux_clip(tmp_path, "-display_rotation", "90")
    assert_equal_to_cpu(clip, "pad_cuda=iw+20", "pad=iw+20", "-noautorotate")
    assert get_rotation(*NVDEC, "-noautorotate", "-i", clip, "-vf", "pad_cuda=iw+20") == ["90.00"]
    assert get_rotation(*NVDEC, "-i", clip, "-c:v", "h264_nvenc") == ["90.00"]


def test_transpose_auto_does_what_the_cli_does(tmp_path):
    clip = remux_clip(tmp_path, "-display_rotation", "90")
    by_tag = (*NVDEC, "-noautorotate", "-i", clip, "-vf", f"pad_cuda=transpose=auto,{DOWN}")
    assert read_frames(*by_tag) == read_frames(*DOWNLOADED, "-i", clip, "-pix_fmt", "nv12")
    assert get_rotation(*by_tag) == []


def test_another_angle_is_refused(tmp_path):
    with pytest.raises(FfmpegError, match=r"not by 30 degrees\. Add -noautorotate"):
        read_frames(
            *NVDEC, "-i", remux_clip(tmp_path, "-display_rotation", "30"), "-vf", f"sobel_cuda,{DOWN}"
        )


@pytest.mark.parametrize(
    "degrees, chain",
    [
        ("90", f"{DOWN},transpose=cclock"),
        ("270", f"{DOWN},transpose=clock"),
        ("180", f"{DOWN},hflip,vflip"),
        ("180", f"{DOWN},transpose=clock,transpose=clock"),
        ("90", f"crop_cuda,{DOWN},transpose=cclock"),
        ("90", DOWN),
    ],
)
def test_a_clip_ends_upright_once(tmp_path, degrees, chain):
    assert_upright(remux_clip(tmp_path, "-display_rotation", degrees), chain)


@needs_gpu
@pytest.mark.skipif(BRANCH in ("7.1", "8.1"), reason="there is no transpose_cuda")
@pytest.mark.parametrize("chain", ["transpose_cuda=cclock", "transpose_cuda=cclock,pad_cuda"])
def test_transpose_cuda_replaces_autorotation(tmp_path, chain):
    assert_upright(remux_clip(tmp_path, "-display_rotation", "90"), f"{chain},{DOWN}")


def test_crop_and_the_output_size_see_the_upright_picture(tmp_path):
    clip = remux_clip(tmp_path, "-display_rotation", "90")
    for options, tolerance in ((("-vf", "crop=90:120:0:20"), 0), (("-s", "46x80"), 3)):
        command = (*NVDEC, "-i", clip, *options, *NVENC)
        assert_near(
            read_frames(*command),
            read_frames(*DOWNLOADED, "-i", clip, *options, "-pix_fmt", "nv12"),
            tolerance,
        )
        assert get_rotation(*command) == []


def test_another_flip_applies_to_the_upright_picture(tmp_path):
    source = ("-i", remux_clip(tmp_path, "-display_rotation", "90"), "-vf")
    assert read_frames(*NVDEC, *source, f"{DOWN},hflip") == read_frames(
        *DOWNLOADED, *source, "hflip,format=nv12"
    )
