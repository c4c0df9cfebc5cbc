"""overlay_cuda through the ffmpeg CLI, against overlay. tests/unit/blend_test.cpp has every format."""

import numpy as np
import pytest

from ffmpeg_cli import BRANCH, CLIPS, assert_same, get_checksums, get_log, read_frames
from generate_clips import FRAMES

MAIN = "testsrc2=s=96x64:r=10:d=1,format=yuv420p"
# Alpha is equal within each chroma sample, as overlay weights the last row and column of those unevenly.
LAYER = "testsrc2=s=32x20:r=4:d=0.5,format=yuva420p,geq=lum='p(X,Y)':a='8*floor(X/2)+12*floor(Y/2)'"


def assert_within(actual, expected, tolerance):
    assert len(actual) == len(expected) > 0
    assert (
        np.abs(np.frombuffer(actual, np.uint8).astype(int) - np.frombuffer(expected, np.uint8)).max()
        <= tolerance
    )


def run_overlay(name, options, layer=LAYER, before="null"):
    return read_frames(
        "-filter_complex", f"{MAIN},{before}[main];{layer}[layer];[main][layer]{name}={options}"
    )


@pytest.mark.parametrize(
    "options",
    [
        "W-w-3:H-h-3", "-9:-5", "80:57", "x=n*7-hsub:y=t*40", "x=y+4:y=overlay_h", "x=n:eval=init", "x=nan",
        "4:4:pass", "4:4:endall", "shortest=1", "repeatlast=0", "enable='between(n,2,3)'",
        "ts_sync_mode=nearest",
    ],
)  # fmt: skip
def test_has_the_options_of_overlay(options):
    assert_within(run_overlay("overlay_cuda", options), run_overlay("overlay", options), 1)


def test_takes_commands():
    actual, expected = (
        run_overlay(name, "eval=init", before=f"sendcmd='0.3 {name} x 20; 0.6 {name} y 10'")
        for name in ("overlay_cuda", "overlay")
    )
    assert_within(actual, expected, 1)


def test_opacity_is_an_expression_of_time():
    white = "color=white:s=96x64:r=10:d=1,format=yuv420p"
    frames = np.frombuffer(
        run_overlay("overlay_cuda", "opacity=2*t", white, "lutyuv=y=16"), np.uint8
    ).reshape(10, -1)
    assert np.abs(frames[:, 0] - (16 + 219 * np.minimum(np.arange(10) / 5, 1))).max() <= 0.5


@pytest.mark.parametrize("option", ["alpha=premultiplied", "alpha_format=premultiplied", "alpha=auto"])
def test_premultiplied_alpha(option):
    if option == "alpha=auto" and BRANCH == "7.1":
        pytest.skip("its frames have no alpha mode")
    tag = ",setparams=alpha_mode=premultiplied" * (option == "alpha=auto")
    straight, premultiplied = (
        f"color={color}@0x80:s=32x20:d=0.5,format=rgba" for color in ("0xc86428", "0x643214")
    )
    actual = run_overlay("overlay_cuda", f"8:8:{option}", premultiplied + tag)
    assert_within(actual, run_overlay("overlay_cuda", "8:8", straight), 1)


@pytest.mark.parametrize(("transfer", "white"), [("smpte2084", 573), ("arib-std-b67", 721)])
@pytest.mark.parametrize(("color", "alpha"), [("white@0x80", "straight"), ("0x808080@0x80", "premultiplied")])
def test_graphics_on_hdr_have_their_white_at_203_nits(transfer, white, color, alpha):
    tags = (
        f"lutyuv=y=16,format=p010le,setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer}"
    )
    frames = run_overlay("overlay_cuda", f"alpha={alpha}", f"color={color}:s=8x8:d=0.1,format=rgba", tags)
    assert abs((np.frombuffer(frames, "<u2")[0] >> 6) - (64 + (white - 64) * 128 / 255)) <= 1


def test_a_still_is_converted_once():
    graph = f"{MAIN}[main];color=red@0.5:s=8x8:r=1:d=1,format=rgba[logo];[main][logo]overlay_cuda=x=4*n"
    assert get_log("-filter_complex", graph, level="debug").count("Converting the overlay") == 1


def test_the_main_frame_is_not_written():
    graph = f"{MAIN},hwupload_cuda,split[a][b];{LAYER}[layer];[a][layer]overlay_cuda[c];"
    graph += "[c][b]hstack_cuda,crop=96:64:96:0"
    assert_same(get_checksums("-filter_complex", graph), get_checksums("-filter_complex", MAIN), 10)


@pytest.mark.parametrize(("clip", "part_count"), [("sizes.h264", 4), ("depths.h264", 2)])
def test_a_still_survives_a_change_of_size(clip, part_count):
    inputs = ("-i", CLIPS / clip, "-f", "lavfi", "-i", "color=white:s=8x8:r=1:d=1,format=rgba")
    graph = "[0]pad_cuda=160:120:fit=contain:format=nv12[main];[main][1]overlay_cuda"
    frames = np.frombuffer(read_frames(*inputs, "-filter_complex", graph), np.uint8).reshape(-1, 160 * 180)
    assert list(frames[:, 0]) == [235] * part_count * FRAMES


@pytest.mark.parametrize("size", ["32x32", "1280x32"])
def test_a_software_filter_converts_an_rgb_layer_to_the_main_matrix(size):
    layer = f"color=0x00bf00:s={size}:d=0.1,format=rgba,scale,format=yuva420p"
    tags = "setparams=colorspace=bt709:range=tv"
    assert_within(
        run_overlay("overlay_cuda", "0:0", layer, tags), run_overlay("overlay", "0:0", layer, tags), 1
    )


@pytest.mark.parametrize("rate", [2, 120])
def test_a_moving_layer_survives_a_change_of_size(rate):
    inputs = ("-i", CLIPS / "sizes.h264", "-f", "lavfi", "-i", f"color=white:s=8x8:r={rate}:d=2")
    graph = "[0]pad_cuda=160:120:fit=contain:format=nv12[main];[main][1]overlay_cuda=shortest=1"
    frames = np.frombuffer(read_frames(*inputs, "-filter_complex", graph), np.uint8).reshape(-1, 160 * 180)
    assert list(frames[:, 0]) == [235] * 4 * FRAMES


def test_no_frame_is_lost_when_the_layer_changes_size():
    inputs = ("-f", "lavfi", "-i", "color=black:s=32x32:r=120:d=0.5", "-i", CLIPS / "sizes.h264")
    graph = "[1]lutyuv=y=235[layer];[0][layer]overlay_cuda"
    frames = np.frombuffer(read_frames(*inputs, "-filter_complex", graph), np.uint8).reshape(-1, 32 * 48)
    assert list(frames[:, 0]) == [235] * 60
