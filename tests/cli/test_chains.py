"""The filters beside FFmpeg's others, through the ffmpeg CLI."""

import re

from ffmpeg_cli import (
    CLIPS,
    assert_same,
    get_checksums,
    get_metadata,
    needs_gpu,
    read_frames,
    run_ffmpeg,
)
from filter_list import FILTERS

DOWN = "hwdownload,format=nv12,format=yuv420p"


def pattern(size):
    return f"testsrc2=s={size}:d=0.12,format=yuv420p"


def uploaded(size):
    return f"{pattern(size)},format=nv12,hwupload_cuda"


def assert_equal_to_cpu(gpu, cpu):
    assert_same(get_checksums("-filter_complex", f"{gpu},{DOWN}"), get_checksums("-filter_complex", cpu), 3)


def test_overlay_after_pad_has_no_extra_rows():
    assert_equal_to_cpu(
        f"{uploaded('1440x1080')},pad_cuda=1920:1080,split,overlay_cuda",
        f"{pattern('1440x1080')},pad=1920:1080",
    )


def test_overlay_may_hang_over_the_bottom_edge():
    assert_equal_to_cpu(
        f"{uploaded('100x50')},pad_cuda=130:70[main];{uploaded('64x64')},pad_cuda=66:66[top];[main][top]overlay_cuda=80:40",
        f"{pattern('100x50')},pad=130:70[main];{pattern('64x64')},pad=66:66[top];[main][top]overlay=80:40",
    )


def test_overlay_from_another_context():
    top = f"{uploaded('64x64')},sobel_cuda"
    graph = f"{uploaded('100x80')}[main];[main][0]overlay_cuda=8:8,{DOWN}"
    assert_same(
        get_checksums("-init_hw_device", "cuda", "-f", "lavfi", "-i", top, "-filter_complex", graph),
        get_checksums(
            "-filter_complex",
            f"{pattern('100x80')}[main];{pattern('64x64')},sobel[top];[main][top]overlay=8:8",
        ),
        3,
    )


def test_chroma_siting_survives_repacking():
    to_rgb = "hwupload_cuda,convert_cuda=rgb24,hwdownload,format=rgb24"
    repacked, planar = (
        read_frames(
            "-i", CLIPS / "plain.h264", "-vf", f"setparams=chroma_location=center,format={name},{to_rgb}"
        )
        for name in ("nv12", "yuv420p")
    )
    assert repacked == planar


def test_mean_is_the_yavg_of_the_cpu_filters():
    for source, cpu_format in (("nv12", "yuv420p"), ("p010le", "yuv420p10le")):
        frames = f"{pattern('322x182')},noise=alls=20:allf=t,format={cpu_format}"
        actual = get_metadata(
            f"{frames},format={source},hwupload_cuda,sobel_cuda=stats=1:output=source", "lavfi.sobel.mean"
        )
        assert actual == get_metadata(f"{frames},sobel,signalstats", "lavfi.signalstats.YAVG")
        assert len(set(actual)) == 3


def test_help_explains_every_option():
    for name in FILTERS:
        options = re.findall(
            r"^ +(\w+) +\S+ +\.\.FV\S+ *(.*)", run_ffmpeg("-h", f"filter={name}").stdout, re.MULTILINE
        )
        assert len(options) > 1, name
        assert [option for option, text in options if not text or text[0] == "("] == [], name


@needs_gpu
def test_the_usual_chain_with_scale_cuda():
    scaled = f"{uploaded('640x480')},scale_cuda=320:180:force_original_aspect_ratio=decrease,setsar=1"
    assert_equal_to_cpu(f"{scaled},pad_cuda=320:180:-1:-1", f"{scaled},{DOWN},pad=320:180:-1:-1")


@needs_gpu
def test_scale_cuda_takes_our_frames():
    scale = "scale_cuda=200:100:interp_algo=nearest"
    assert_equal_to_cpu(
        f"{uploaded('300x100')},pad_cuda=400:200,{scale}",
        f"{pattern('300x100')},pad=400:200,format=nv12,hwupload_cuda,{scale},{DOWN}",
    )


@needs_gpu
def test_a_crop_before_scale_cuda_is_made_once():
    halved = "scale_cuda=160:120"
    assert_equal_to_cpu(
        f"{uploaded('640x480')},crop=320:240,{halved},pad_cuda=200:120",
        f"{pattern('640x480')},crop=320:240,format=nv12,hwupload_cuda,{halved},{DOWN},pad=200:120",
    )
