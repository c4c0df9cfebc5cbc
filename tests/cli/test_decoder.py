"""Files through NVDEC and the ffmpeg CLI. On a GPU the decoder is real, and elsewhere it is the mock driver.

Most references come from the same decoder: without an output format the CLI downloads its frames at once,
and treats them as it does any others.
"""

import itertools
import re

import pytest

from decoding import DOWNLOADED, add_clean_aperture, assert_equal_to_cpu, remux_clip
from ffmpeg_cli import (
    CLIPS,
    DOWN,
    NVDEC,
    ON_GPU,
    assert_near,
    assert_same,
    get_checksums,
    needs_gpu,
    read_frames,
    run_ffmpeg,
)
from generate_clips import FRAMES


def make_known_picture(number, width, height):
    """What tests/mock_cuda/nvdec/decoder.cpp hands out, as NV12."""

    def sample(component, x, y):
        return 16 + (x * (component + 1) + y * 3 + x * y // 16 + number * 7 + component * 40) % 220

    luma = (sample(0, x, y) for y in range(height) for x in range(width))
    chroma = (
        sample(c, x, y) for y in range((height + 1) // 2) for x in range((width + 1) // 2) for c in (1, 2)
    )
    return bytes([*luma, *chroma])


def test_cropping_by_the_container(tmp_path):
    clip = remux_clip(tmp_path, "-display_rotation", "90")
    add_clean_aperture(clip, 120, 62, 4, -2)
    assert_equal_to_cpu(clip, "sobel_cuda,pad_cuda=aspect=2", "sobel,pad=aspect=2")
    encoded = read_frames(*NVDEC, "-noautorotate", "-i", clip, "-c:v", "h264_nvenc")
    assert encoded == read_frames(*DOWNLOADED, "-noautorotate", "-i", clip, "-pix_fmt", "nv12")
    assert len(encoded) == FRAMES * 120 * 62 * 3 // 2


def test_cropping_by_the_codec():
    clip = CLIPS / "margins.h264"
    assert_equal_to_cpu(clip, "pad_cuda=iw+2", "pad=iw+2")
    encoded = read_frames(*NVDEC, "-i", clip, "-c:v", "h264_nvenc")
    assert encoded == read_frames(*DOWNLOADED, "-i", clip, "-pix_fmt", "nv12")


def test_odd_sizes(tmp_path, subtests):
    clip = tmp_path / "odd.mkv"
    for (width, height), flags in itertools.product(
        ((161, 91), (160, 91), (161, 90)), ("0", "unsafe_output")
    ):
        with subtests.test(width=width, height=height, flags=flags):
            run_ffmpeg(
                "-i",
                CLIPS / "plain.h264",
                "-vf",
                f"scale={width}:{height}",
                "-c:v",
                "mjpeg",
                "-q:v",
                "2",
                clip,
            )
            actual = read_frames(
                *NVDEC, "-hwaccel_flags", flags, "-i", clip, "-vf", f"pad_cuda=passthrough=0,{DOWN}"
            )
            if ON_GPU:  # two JPEG decoders round differently
                assert_near(actual, read_frames("-i", clip, "-vf", "format=nv12:color_ranges=pc"), 0.5)
            else:
                assert actual == b"".join(make_known_picture(i, width, height) for i in range(FRAMES))


def test_odd_heights_with_full_chroma(tmp_path):
    clip = tmp_path / "odd.mkv"
    for name in ("yuvj422p", "yuvj444p"):
        run_ffmpeg("-i", CLIPS / "plain.h264", "-vf", f"scale=160:91,format={name}", "-c:v", "mjpeg", clip)
        frames = read_frames(*NVDEC, "-i", clip, "-vf", "hwdownload,format=nv12")
        assert len(frames) == FRAMES * 160 * (91 + 46)
        assert frames[-160:] == frames[-320:-160]


def test_fit_follows_a_change_of_aspect_ratio():
    for decoder, upload in ((NVDEC, "null"), ((), "format=nv12,hwupload_cuda")):
        chain = f"{upload},pad_cuda=160:90:fit=contain,{DOWN}"
        frames = read_frames(*decoder, "-i", CLIPS / "shapes.h264", "-vf", chain)
        middle_rows = [frames[i * 21600 + 7200 :][:160] for i in range(2 * FRAMES)]
        assert [row[:20] == row[140:] == bytes([16] * 20) for row in middle_rows] == [False] * FRAMES + [
            True
        ] * FRAMES


def test_cpu_filters_keep_one_aspect_ratio():
    scale = "scale=iw*sar:ih:eval=frame,showinfo"
    for graph in (scale, f"split[a][b];[a]hwupload_cuda,pad_cuda=fit=contain,nullsink;[b]{scale}"):
        log = run_ffmpeg(
            "-i", CLIPS / "shapes.h264", "-filter_complex", graph, "-f", "null", "-", level="info"
        ).stderr
        sizes = re.findall(r" s:(\d+x\d+)", log)
        assert sizes == sizes[:1] * 2 * FRAMES
        assert len(sizes) == 2 * FRAMES


@pytest.mark.parametrize("mode", ["none", "container"])
def test_cropping_can_be_turned_off(mode):
    source = ("-apply_cropping", mode, "-i", CLIPS / "margins.h264")
    assert_equal_to_cpu(source[-1], "pad_cuda=iw+2", "pad=iw+2", *source[:2])
    uploaded = get_checksums(*source, "-vf", f"hwupload_cuda,sobel_cuda,convert_cuda=nv12,{DOWN}")
    assert_same(uploaded, get_checksums(*source, "-vf", "sobel,format=nv12"), FRAMES)


@pytest.mark.parametrize("chain", ["pad_cuda", "convert_cuda", "cropdetect_cuda", "null"])
def test_no_frame_is_lost_when_a_filter_holds_many(tmp_path, chain):
    clip, frame_count = tmp_path / "long.h264", 30 * FRAMES
    clip.write_bytes((CLIPS / "plain.h264").read_bytes() * 30)
    graph = ("-i", clip, "-vf", f"{chain},loop=loop=1:size={frame_count},{DOWN}")
    actual = get_checksums(*NVDEC, "-hwaccel_flags", "unsafe_output", *graph)
    assert_same(actual, get_checksums(*NVDEC, *graph), 2 * frame_count)


@needs_gpu
@pytest.mark.parametrize(
    "decoder, chain", [(NVDEC, f"pad_cuda=1280:720,{DOWN}"), ((), "pad=1280:720,format=nv12")]
)
def test_cuvid_follows_a_change_of_size(tmp_path, decoder, chain):
    clip = tmp_path / "growing.h264"
    clip.write_bytes(b"".join((CLIPS / f"{name}.h264").read_bytes() for name in ("plain", "wide", "plain")))
    actual = read_frames(*decoder, "-c:v", "h264_cuvid", "-i", clip, "-vf", chain)
    assert_near(actual, read_frames("-i", clip, "-vf", "pad=1280:720,format=nv12"), 0)
