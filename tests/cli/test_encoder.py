"""CUDA frames into FFmpeg's NVENC code. The mock driver beneath it returns the pictures that it read."""

import re

import pytest

from ffmpeg_cli import (
    BRANCH,
    CLIPS,
    DOWN,
    HEADERS_VERSION,
    NVDEC,
    NVENC,
    UP,
    assert_near,
    get_log,
    read_frames,
)
from generate_clips import FRAMES

ACCURATE = ("-sws_flags", "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp")


def assert_encoded_as_downloaded(source, chain, frames):
    encoded = read_frames(*source, "-vf", chain, *NVENC)
    assert encoded == read_frames(*source, "-vf", f"{chain},{DOWN}")
    assert len(encoded) == frames * 160 * 90 * 3 // 2


def test_every_layout_that_nvenc_takes():
    for name in ("nv12", "p010le", "yuv420p", "yuv444p", "yuv444p16le", "bgr0"):
        source = ("-i", CLIPS / "plain.h264")
        chain = f"hwupload_cuda,sobel_cuda,pad_cuda=202:110:format={name}"
        encoded = read_frames(*source, "-vf", chain, *NVENC)
        assert encoded == read_frames(*source, "-vf", f"{chain},hwdownload,format={name}"), name


# The frames that need no bars come from the decoder's pool, which is taller than the filter's.
def test_a_decoded_stream_that_changes_size():
    assert_encoded_as_downloaded(
        (*NVDEC, "-i", CLIPS / "sizes.h264"), "pad_cuda=160:90:fit=contain", 4 * FRAMES
    )


def test_an_upload_that_changes_size():
    assert_encoded_as_downloaded(
        ("-i", CLIPS / "sizes.h264"), f"{UP},pad_cuda=160:90:fit=contain", 4 * FRAMES
    )


def test_a_decoded_clip_joined_to_an_uploaded_one():
    inputs = (*NVDEC, "-i", CLIPS / "plain.h264", "-i", CLIPS / "plain.h264")
    encoded = read_frames(*inputs, "-filter_complex", f"[1]{UP}[b];[0][b]concat,sobel_cuda", *NVENC)
    assert encoded[len(encoded) // 2 :] == read_frames("-i", CLIPS / "plain.h264", "-vf", "sobel,format=nv12")


def assert_converted_as_on_the_cpu(clip, *options):
    source = ("-i", CLIPS / clip)
    encoded = read_frames(*source, "-vf", f"{UP},sobel_cuda=planes=0", *options, *NVENC)
    assert_near(encoded, read_frames(*source, *ACCURATE, "-vf", "format=nv12", *options), 1)


def test_later_parts_take_the_first_size():
    assert_converted_as_on_the_cpu("sizes.h264")


def test_later_parts_take_the_first_matrix_and_range():
    assert_converted_as_on_the_cpu("matrices.h264")


def test_later_parts_take_the_first_format():
    source = ("-i", CLIPS / "depths.h264")
    encoded = read_frames(*source, "-vf", "format=nv12|p010le,hwupload_cuda,sobel_cuda=planes=0", *NVENC)
    assert_near(encoded, read_frames(*source, "-pix_fmt", "nv12"), 1)


def test_the_outputs_own_options(subtests):
    for options in (("-s", "96x64"), ("-colorspace", "bt2020nc"), ("-color_range", "pc")):
        with subtests.test(options=options):
            assert_converted_as_on_the_cpu("matrices.h264", *options)


def test_odd_sizes_become_even():
    source = ("-i", CLIPS / "plain.h264", "-vf")
    odd = f"{UP},pad_cuda=161:91:fit=stretch"
    repeated = read_frames(*source, f"{odd},pad_cuda=162:92:fill=smear,{DOWN}")
    assert read_frames(*source, odd, *NVENC) == repeated
    assert len(read_frames(*source, UP, "-s", "97x65", *NVENC)) == FRAMES * 98 * 66 * 3 // 2


def test_two_encoders_release_the_pools_that_they_share(tmp_path):
    clip = tmp_path / "changing.h264"
    clip.write_bytes((CLIPS / "sizes.h264").read_bytes() * 8)
    graph = f"{UP},pad_cuda=160:90:fit=contain:passthrough=0,split"
    log = get_log("-i", clip, "-filter_complex", graph, *NVENC, "-delay", "0")
    counts = [int(count) for count in re.findall(r"max_resource_count=(\d+)", log)]
    assert len(counts) == 2
    assert max(counts) <= 3 * FRAMES


@pytest.mark.skipif(BRANCH == "7.1" or HEADERS_VERSION < 13, reason="this NVENC code has no HDR10 metadata")
def test_hdr10_metadata_reaches_the_encoder():
    clip = ("-i", CLIPS / "hdr.hevc")
    log = get_log(*clip, "-vf", "format=p010le,hwupload_cuda,pad_cuda=192:108", "-c:v", "hevc_nvenc")
    assert log.count("mock encoder: max_luminance=10000000 MaxCLL=800") == FRAMES
