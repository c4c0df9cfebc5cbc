"""examples/transcode.cpp, with no encoder beneath it, so that it writes raw video."""

import subprocess

import pytest

from decoding import add_clean_aperture, remux_clip
from ffmpeg_cli import CLIPS, assert_near, assert_same, get_checksums, read_frames, run_ffmpeg
from generate_clips import FRAMES


def transcode(tmp_path, chain, name="hdr.hevc"):
    """Gives a rotated clip, the example's copy of it, and what ffmpeg says about the copy."""
    clip, copy = tmp_path / "clip.mp4", tmp_path / "copy.mkv"
    run_ffmpeg("-display_rotation", "90", "-i", CLIPS / name, "-c", "copy", clip)
    subprocess.run([CLIPS / "transcode", clip, copy, chain], capture_output=True, check=True)
    log = run_ffmpeg("-i", copy, "-f", "null", "-", level="info").stderr
    return clip, copy, log[: log.index("Stream mapping")]


def test_tags_and_side_data_go_on(tmp_path):
    _, _, described = transcode(tmp_path, "pad_cuda=160:120:format=yuv420p:out_transfer=smpte2084")
    for expected in (
        "160x120",
        "tv, bt2020nc/bt2020/smpte2084",
        "max_luminance=1000",
        "MaxCLL=800",
        "rotation of 90",
    ):
        assert expected in described


def test_tone_mapping_changes_the_tags(tmp_path):
    _, _, described = transcode(tmp_path, "convert_cuda=yuv420p")
    assert "(tv, bt709" in described
    assert "max_luminance" not in described and "MaxCLL" not in described


def test_a_rotation_is_applied_once(tmp_path):
    clip, copy, described = transcode(tmp_path, "pad_cuda=transpose=auto:format=yuv420p", "sdr.hevc")
    assert "rotation of" not in described
    assert_same(get_checksums("-i", copy)[-FRAMES:], get_checksums("-i", clip)[-FRAMES:], FRAMES)


def test_the_container_sets_the_crop_and_the_aspect_ratio(tmp_path):
    clip, copy = tmp_path / "wide.mp4", tmp_path / "copy.nut"
    run_ffmpeg("-i", remux_clip(tmp_path), "-aspect", "3", "-c", "copy", clip)
    add_clean_aperture(clip, 120, 62, 4, -2)
    subprocess.run([CLIPS / "transcode", clip, copy, "convert_cuda=yuv420p"], capture_output=True, check=True)
    assert_same(get_checksums("-i", copy)[-FRAMES - 2 :], get_checksums("-i", clip)[-FRAMES - 2 :], FRAMES)


@pytest.mark.parametrize("names", [["depths"], ["plain", "narrow", "plain"]])
def test_a_stream_that_changes(tmp_path, names):
    clip, joined, copy = (tmp_path / name for name in ("clip.mp4", "joined.h264", "copy.nut"))
    joined.write_bytes(b"".join((CLIPS / f"{name}.h264").read_bytes() for name in names))
    run_ffmpeg("-i", joined, "-c", "copy", clip)
    subprocess.run([CLIPS / "transcode", clip, copy, "null"], capture_output=True, check=True)
    assert_near(read_frames("-i", copy, "-pix_fmt", "yuv420p"), read_frames("-i", clip), 1)
