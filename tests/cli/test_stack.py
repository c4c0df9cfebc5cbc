"""hstack_cuda, vstack_cuda and xstack_cuda, against the CPU filters."""

import random
import re

import numpy as np
import pytest

from ffmpeg_cli import (
    BRANCH,
    CLIPS,
    FfmpegError,
    assert_near,
    assert_same,
    describe_output,
    get_checksums,
    get_log,
    read_frames,
    run_ffmpeg,
)
from generate_clips import FRAMES


def make_graph(sources, stack):
    labels = [f"[in{i}]" for i in range(len(sources))]
    return "-filter_complex", "".join(
        f"{source}{label};" for source, label in zip(sources, labels, strict=True)
    ) + "".join(labels) + stack


def make_source(width, height, pixel_format="yuv420p", timing="r=5:d=0.4", seed=1):
    noise = f"color=gray:s=64x64:{timing},noise=alls=99:allf=t+u:all_seed={seed}"
    return f"{noise},scale={width}:{height},setsar=1,format={pixel_format}"


def make_scene(size, pixel_format="yuv420p"):
    return f"testsrc2=s={size}:r=5:d=0.4,gblur=3,format={pixel_format}"


def test_random_stacks_are_exact():
    generator = random.Random(1)
    for _ in range(40):
        pixel_format = generator.choice(("yuv420p", "yuva420p", "yuv444p", "yuv444p16le", "bgr0"))
        # Where chroma starts between two samples, the CPU filters' threads race for it.
        step = 2 if "420" in pixel_format else 1
        count = generator.randint(2, 5)
        sizes = [[step * generator.randint(1, 20) for _ in range(2)] for _ in range(count)]
        kind = generator.choice("hvx")
        options = f"inputs={count}"
        if kind == "x":
            options += ":fill=teal:layout=" + "|".join(
                f"{'+'.join(f'w{j}' for j in range(i)) or 0}_{step * generator.randint(0, 9)}"
                for i in range(count)
            )
        for size in sizes * (kind != "x"):
            size[kind == "h"] = sizes[0][kind == "h"]
        if kind == "x" and "16" in pixel_format:
            continue  # xstack's fill is wrong above 8 bits
        sources = [make_source(*size, pixel_format, seed=seed) for seed, size in enumerate(sizes)]
        actual, expected = (
            get_checksums(
                *make_graph(
                    sources, f"{kind}stack{suffix}={options},format={pixel_format.replace('bgr0', 'gbrp')}"
                )
            )
            for suffix in ("_cuda", "")
        )
        assert actual == expected, (kind, options, pixel_format, sizes)


@pytest.mark.parametrize("stack", ["hstack{}", "vstack{}", "xstack{}=layout=0_0|5_3:fill=teal"])
def test_odd_sizes(stack):
    if BRANCH == "7.1" and stack.startswith("x"):
        pytest.skip("this xstack crashes")
    sources = [make_source(15, 11, seed=seed) for seed in (1, 2)]
    actual, expected = (
        get_checksums("-filter_complex_threads", "1", *make_graph(sources, stack.format(suffix)))
        for suffix in ("_cuda", "")
    )
    assert actual == expected


@pytest.mark.parametrize("options", ["shortest=0", "shortest=1"])
def test_inputs_of_different_rates_have_the_timestamps_of_hstack(options):
    sources = [make_source(16, 16, timing=timing) for timing in ("r=5:d=1", "r=3:d=2")]
    actual, expected = (
        run_ffmpeg(
            *make_graph(sources, f"{name}={options}"), "-fps_mode", "passthrough", "-f", "framecrc", "-"
        ).stdout
        for name in ("hstack_cuda", "hstack")
    )
    assert actual == expected


@pytest.mark.parametrize(
    ("stack", "first", "second", "cpu_stack"),
    [
        ("hstack_cuda", "null", "scale=48:48", "hstack"),
        ("hstack_cuda=height=24", "scale=48:24", "scale=24:24", "hstack"),
        ("vstack_cuda=width=48", "scale=48:24", "scale=48:48", "vstack"),
        ("xstack_cuda=grid=1x2", "null", "scale=48:48,pad=96:48:24", "vstack"),
        (
            "xstack_cuda=grid_tile_size=48x24:fill=red",
            "scale=48:24",
            "scale=24:24,pad=48:24:12:0:red",
            "hstack",
        ),
        ("xstack_cuda=grid_tile_size=48x24:fit=stretch", "scale=48:24", "scale=48:24", "hstack"),
        ("xstack_cuda=grid_tile_size=48x24:fit=cover", "scale=48:24", "crop=80:40,scale=48:24", "hstack"),
        ("xstack_cuda=grid_tile_size=96x96:fit=shrink", "pad=96:96:0:24", "pad=96:96:8:8", "hstack"),
    ],
)
def test_inputs_are_fitted_into_their_tiles(stack, first, second, cpu_stack):
    sources = [make_scene("96x48"), make_scene("80x80")]
    expected = read_frames(*make_graph([f"{sources[0]},{first}", f"{sources[1]},{second}"], cpu_stack))
    assert_near(read_frames(*make_graph(sources, stack)), expected, 2)


@pytest.mark.parametrize(
    "conversion",
    [
        "format=p010le",
        "format=bgr0",
        "format=yuv444p",
        "scale=out_range=pc:out_color_matrix=bt709,format=nv12",
    ],
)
def test_later_inputs_take_the_format_of_the_first(conversion):
    scene = f"{make_scene('64x32')},setparams=colorspace=bt470bg:range=tv"
    inputs = ("-f", "lavfi", "-i", scene, "-f", "lavfi", "-i", f"{scene},{conversion}", "-filter_complex")
    assert "convert_cuda" not in get_log(*inputs, "hstack_cuda")
    assert_near(read_frames(*inputs, "hstack_cuda"), read_frames(*make_graph([scene, scene], "hstack")), 3)


def test_an_input_may_change_midway():
    inputs = (
        "-f",
        "lavfi",
        "-i",
        "color=white:s=32x32:r=25:d=0.04",
        "-i",
        CLIPS / "sizes.h264",
        "-filter_complex",
    )
    frames = np.frombuffer(read_frames(*inputs, "xstack_cuda=grid_tile_size=32x32"), np.uint8).reshape(
        -1, 48, 64
    )
    assert len(frames) == 4 * FRAMES
    assert set(frames[:, :32, :32].flat) == {235}


def test_no_frame_is_lost_when_an_input_changes():
    clip = ("-i", CLIPS / "sizes.h264")
    fit = "pad_cuda=32:32:fit=contain"
    graph = f"[0]{fit}[top];[1]{fit}[bottom];[top][bottom]vstack_cuda"
    expected = get_checksums(*clip, "-vf", f"{fit},split,vstack_cuda")
    assert_same(get_checksums(*clip, *clip, "-filter_complex", graph), expected, 4 * FRAMES)


@pytest.mark.parametrize("height", [16, 48, 96])
def test_interlaced_inputs_do_not_comb(height):
    combed = "color=s=64x64:d=0.04,format=yuv420p,geq=lum=60+140*mod(Y\\,2):cb=128,setfield=tff"
    luma = np.frombuffer(read_frames(*make_graph([combed] * 2, f"hstack_cuda=height={height}")), np.uint8)
    assert np.ptp(luma[: 2 * height * height].reshape(height, -1)[2:-2]) <= 4


def test_64_inputs():
    sources = [f"color=0x{4 * i:02x}4080:s=8x6:d=0.08,format=yuv420p" for i in range(64)]
    assert get_checksums(*make_graph(sources, "xstack_cuda=grid=8x8")) == get_checksums(
        *make_graph(sources, "xstack=grid=8x8")
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("grid=17x16", "at most 256 inputs, not 272"),
        ("inputs=257", "out of range"),
        ("inputs=3", "need a layout or a grid"),
        ("grid=2x1:layout=0_0|w0_0", "either layout or grid"),
        ("layout=0_0", "no valid position"),
        ("layout=0_0|w2_0", "no valid position"),
        ("layout=0_0|999999_999999", "no frame can be"),
        ("fill=nothing", "Cannot find color"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(FfmpegError, match=message):
        get_log(*make_graph([make_source(8, 8)] * 2, f"xstack_cuda={options}"))


@pytest.mark.parametrize("name", ["hstack_cuda", "overlay_cuda"])
def test_a_later_input_does_not_impose_its_colors(name):
    """The first input is repacked on the CPU, where a scale filter could convert it to anything."""
    graph = (
        "[0]format=nv12,hwupload_cuda[a];testsrc2=d=0.1,format=nv12:color_ranges=pc:color_spaces=bt709[b];"
    )
    described = describe_output("-i", CLIPS / "plain.h264", "-filter_complex", f"{graph}[a][b]{name}")
    assert "Video:" in described and not re.search(r"\(pc|bt709", described)
