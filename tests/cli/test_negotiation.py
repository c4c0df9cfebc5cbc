"""Graphs that need an upload, a download or a conversion that the command does not name."""

import random
import re
import subprocess

import numpy as np
import pytest

from ffmpeg_cli import (
    BRANCH,
    CLIPS,
    EVERY_FRAME,
    NVDEC,
    NVENC,
    ON_GPU,
    FfmpegError,
    assert_near,
    assert_same,
    get_checksums,
    get_log,
    read_frames,
    run_ffmpeg,
)

# Each is exact with and without the suffix _cuda.
TWO_WAY_FILTERS = ("sobel{}", "prewitt{}=planes=1", "pad{}=iw+4:ih+2:2:2", "crop{}=iw-2:ih-2:2:0")
SOFTWARE_FILTERS = ("negate", "hflip", "vflip", "transpose", "lutyuv=y=val/2")
ANY_FORMAT_FILTERS = ("null", "setpts=PTS", "crop=iw-2:ih")


def make_source(pixel_format="yuv420p"):
    return ("-f", "lavfi", "-i", f"testsrc2=s=64x48:r=2:d=1,format={pixel_format}")


def list_inserted_filters(*arguments):
    return re.findall(r"Inserted (\S+), because", get_log(*arguments))


def test_random_chains():
    generator = random.Random(1)
    for _ in range(40):
        names = generator.choices(
            TWO_WAY_FILTERS * 2 + SOFTWARE_FILTERS + ANY_FORMAT_FILTERS, k=generator.randint(1, 6)
        )
        mixed_chain = ",".join(name.format(generator.choice(("", "_cuda", "_cuda"))) for name in names)
        software_chain = ",".join(name.format("") for name in names)
        source = make_source(generator.choice(("yuv420p", "yuv444p", "yuva420p")))
        assert get_checksums(*source, "-vf", mixed_chain) == get_checksums(*source, "-vf", software_chain), (
            mixed_chain
        )


def test_every_software_format_goes_through_pad_cuda():
    formats = re.findall(r"^IO\S+ (\w+)", run_ffmpeg("-pix_fmts").stdout, re.MULTILINE)
    assert len(formats) > 100
    source = "color=0x808080:s=16x8:d=0.04,format=gbrp"
    for pixel_format in formats:
        inputs = ("-f", "lavfi", "-i", source, "-pix_fmt", "rgb24", "-vf")
        actual = read_frames(*inputs, f"format={pixel_format},pad_cuda=passthrough=0")
        assert_near(actual, read_frames(*inputs, f"format={pixel_format}"), 4)


def test_rawvideo_gets_software_frames():
    assert_same(get_checksums(*make_source(), "-vf", "hwupload_cuda"), get_checksums(*make_source()), 2)


def test_y4m_gets_software_frames():
    actual, expected = (
        run_ffmpeg(*make_source(), "-vf", chain, "-f", "yuv4mpegpipe", "-", text=False).stdout
        for chain in ("hwupload_cuda", "null")
    )
    assert actual == expected


def test_frames_stay_on_the_gpu_for_the_null_muxer():
    assert list_inserted_filters(*make_source(), "-vf", "sobel_cuda,pad_cuda=80:60") == ["hwupload_cuda"]


def test_an_upload_forwards_cuda_frames():
    assert list_inserted_filters(*make_source(), "-vf", "hwupload_cuda,hwupload_cuda,sobel_cuda") == []


def test_the_log_names_the_cuda_filter_to_use():
    log = get_log(*make_source(), "-vf", "hwupload_cuda,sobel")
    assert "Inserted hwdownload, because Parsed_sobel_1 takes no CUDA frames. sobel_cuda would keep" in log


def test_filters_that_defer_their_formats_get_a_download():
    for name in ("histogram", "waveform"):
        assert_same(
            get_checksums(*make_source(), "-vf", f"hwupload_cuda,{name}"),
            get_checksums(*make_source(), "-vf", name),
            2,
        )


def test_a_download_keeps_the_depth():
    chain = "crop{}=32:16,format=yuv420p|yuv444p16le"
    source = make_source("yuv444p16le")
    assert_same(
        get_checksums(*source, "-vf", chain.format("_cuda")),
        get_checksums(*source, "-vf", chain.format("")),
        2,
    )


@pytest.mark.parametrize(
    ("pixel_format", "converter"), [("nv12", "convert_cuda=format=nv12"), ("nv21", "scale")]
)
def test_a_download_converts_on_the_gpu_if_it_can(pixel_format, converter):
    arguments = (*make_source(), "-vf", f"hwupload_cuda,hwdownload,format={pixel_format}")
    assert list_inserted_filters(*arguments) == [converter]
    assert_same(get_checksums(*arguments), get_checksums(*make_source(), "-pix_fmt", pixel_format), 2)


@pytest.mark.parametrize(
    "conversion",
    ["format=p010le", "scale=out_range=pc,format=nv12", "scale=out_color_matrix=bt709,format=nv12"],
)
def test_concat_converts_later_segments(conversion):
    source = "color=0x4080c0:s=64x48:r=2:d=1,scale=out_color_matrix=bt601:out_range=tv,format=nv12"
    inputs = ("-f", "lavfi", "-i", source, "-f", "lavfi", "-i", f"{source},{conversion}", "-filter_complex")
    actual = read_frames(*inputs, "[0]hwupload_cuda[a];[1]hwupload_cuda[b];[a][b]concat")
    assert_near(actual, read_frames("-f", "lavfi", "-i", source) * 2, 1)


def test_nvenc_takes_an_automatic_upload_of_ten_bits():
    arguments = (*make_source("yuv420p10le"), "-c:v", "hevc_nvenc", "-vf")
    assert read_frames(*arguments, "pad_cuda=80:60") == read_frames(
        *arguments, "format=p010le,hwupload_cuda,pad_cuda=80:60"
    )


def test_two_inputs_may_name_the_same_gpu():
    clip = (*NVDEC, "-hwaccel_device", "0", "-i", CLIPS / "plain.h264")
    once = read_frames(*clip, "-vf", "sobel_cuda")
    twice = read_frames(*clip, *clip, "-filter_complex", "concat,sobel_cuda")
    assert len(twice) == 2 * len(once) > 0
    if ON_GPU:  # the mock decoder numbers its images across all inputs
        assert twice == once * 2


def test_monochrome_h264_is_decoded_in_software():
    clip = ("-i", CLIPS / "gray.h264")
    actual = get_checksums(*NVDEC, *clip, "-vf", "crop_cuda=64:48")
    assert_same(actual, get_checksums(*clip, "-vf", "crop=64:48"), 3)


@pytest.mark.skipif(BRANCH in ("7.1", "8.1", "9.0"), reason="CUDA arrays came with 9.1")
def test_cuda_arrays_are_rejected_by_name():
    with pytest.raises(FfmpegError, match="takes cuda frames, not cuarray frames"):
        get_checksums(
            "-f", "lavfi", "-i", "testsrc2=d=0.1", "-vf", "hwupload_cuda=output_format=cuarray,pad_cuda"
        )


@pytest.mark.parametrize("upload", ["hwupload_cuda", "hwupload"])
@pytest.mark.parametrize("pixel_format", ["nv24", "p410le", "yuyv422"])
def test_an_upload_picks_a_format_that_the_filters_read(upload, pixel_format):
    source = (
        "-init_hw_device",
        "cuda",
        "-f",
        "lavfi",
        "-i",
        f"testsrc2=s=64x48:d=0.04,format={pixel_format}",
    )
    actual = read_frames(*source, "-vf", f"{upload},crop_cuda=32:32,format=yuv444p")
    assert_near(actual, read_frames(*source, "-vf", "format=yuv444p,crop=32:32"), 4)


def test_av1_is_decoded_in_software(tmp_path):
    """No GPU decodes it in 4:4:4."""
    path = tmp_path / "av1.mkv"
    source = "-v error -f lavfi -i testsrc2=s=160x128:d=0.12 -pix_fmt yuv444p -c:v libaom-av1 -cpu-used 8"
    subprocess.run(["/usr/bin/ffmpeg", *source.split(), path], check=True)
    actual = get_checksums(*NVDEC, "-i", path, "-vf", "crop_cuda=64:48")
    assert_same(actual, get_checksums("-i", path, "-vf", "crop=64:48"), 3)


def test_a_stream_may_change_between_nvdec_and_software(tmp_path):
    path = tmp_path / "changing.h264"
    path.write_bytes(
        b"".join((CLIPS / name).read_bytes() for name in ("plain.h264", "gray.h264", "plain.h264"))
    )
    arguments = (*NVDEC, "-i", path, "-vf", "pad_cuda=176:96", *NVENC)
    packets = run_ffmpeg(*arguments, *EVERY_FRAME, "-f", "framecrc", "-").stdout
    assert sum(line.startswith("0,") for line in packets.splitlines()) == 9


@pytest.mark.parametrize(
    ("chain", "needed"),
    [
        ("sobel_cuda", "hwupload_cuda"),
        ("hwupload_cuda,negate", "hwdownload"),
        ("hwupload_cuda,hwdownload,format=nv12", "convert_cuda=format=nv12"),
    ],
)
def test_disabled_conversion_names_the_filter_to_add(chain, needed):
    with pytest.raises(FfmpegError, match=f"needs {needed} before it, and automatic conversion is disabled"):
        get_log("-noauto_conversion_filters", *make_source(), "-vf", chain)


EXTRA_FORMATS = ("rgb24", "bgr24", "gray", "gbrp", "rgb48le", "gbrpf32le")


@pytest.mark.parametrize("pixel_format", EXTRA_FORMATS)
def test_the_next_filter_reads_every_output_format(pixel_format):
    source = (*make_source("nv12"), "-vf")
    first = f"convert_cuda={pixel_format}"
    as_bytes = ("-pix_fmt", "gray" if pixel_format == "gray" else "gbrp")
    downloaded = f"{first},hwdownload,format={pixel_format},format={as_bytes[1]}"
    for name in ("pad{}=70:52:3:1:teal", "crop{}=33:20:5:3", "sobel{}"):
        if pixel_format in ("rgb48le", "gbrpf32le") and name == "sobel{}":
            continue  # it gets yuv444p16le
        actual = read_frames(*source, f"{first},{name.format('_cuda')}", *as_bytes)
        assert_near(actual, read_frames(*source, f"{downloaded},{name.format('')}", *as_bytes), 0.6)
    for name in ("canny_cuda", "cropdetect_cuda", "siti_cuda", "sobel_cuda=output=overlay"):
        assert len(read_frames(*source, f"{first},{name}", "-pix_fmt", "gray")) == 2 * 64 * 48


def test_float_output_runs_from_0_to_1():
    source = (*make_source("nv12"), "-vf")
    chain = "pad_cuda=300:64:fit=contain:color=0x4080ff:format={}"
    floats = np.frombuffer(read_frames(*source, chain.format("gbrpf32le")), np.float32)
    shorts = np.frombuffer(read_frames(*source, chain.format("gbrp16le")), np.uint16)
    assert (floats.min(), floats.max()) == (0, 1)
    assert np.abs(floats * 65535 - shorts).max() < 0.52


def test_yuvj420p_is_full_range_yuv420p():
    source = (*make_source("nv12"), "-vf")
    expected = read_frames(*source, "convert_cuda=yuv420p:out_range=pc")
    assert read_frames(*source, "convert_cuda=yuvj420p") == expected
    assert read_frames(*source, "pad_cuda=format=yuvj420p,hwdownload,format=yuvj420p") == expected


def test_the_log_names_the_encoder():
    assert "because encoder mpeg4 takes no CUDA frames" in get_log(
        *make_source(), "-vf", "sobel_cuda", "-c:v", "mpeg4"
    )


def test_pix_fmt_converts_on_the_gpu_for_nvenc():
    arguments = (*make_source("nv12"), "-pix_fmt", "p010le", "-c:v", "hevc_nvenc", "-vf")
    assert list_inserted_filters(*arguments, "hwupload_cuda") == []
    assert read_frames(*arguments, "hwupload_cuda") == read_frames(*make_source("nv12"), "-pix_fmt", "p010le")


def test_each_output_is_scaled_where_its_frames_are():
    graph = "[0]sobel_cuda[a];[0]null[b];[0]sobel_cuda[c];[0]null[d];[a][b][c][d]concat=v=2[gpu][cpu]"
    outputs = ("-map", "[gpu]", "-map", "[cpu]", "-s", "32x24")
    assert list_inserted_filters(*make_source(), "-filter_complex", graph, *outputs) == ["hwupload_cuda"] * 2


def test_software_frames_are_not_uploaded_to_be_scaled():
    arguments = (*make_source(), "-s", "32x24", "-vf")
    assert list_inserted_filters(*arguments, "hwupload_cuda,negate") == ["hwdownload"]
    assert_same(get_checksums(*arguments, "hwupload_cuda,negate"), get_checksums(*arguments, "negate"), 2)


def test_an_upload_takes_the_context_of_the_decoder():
    devices = ("-init_hw_device", "cuda=a:0", "-init_hw_device", "cuda=b:0", "-filter_hw_device", "b")
    clip = ("-i", CLIPS / "plain.h264")
    inputs = (*devices, *NVDEC, "-hwaccel_device", "a", *clip, *clip, "-filter_complex")
    assert len(read_frames(*inputs, "[1]hwupload_cuda[b];[0][b]concat,sobel_cuda")) == 6 * 160 * 90 * 3 // 2


@pytest.mark.skipif(ON_GPU, reason="only the mock driver is sure to have two GPUs")
def test_frames_from_two_gpus_are_refused():
    graph = "[0]hwupload_cuda[a];[0]hwupload_cuda=device=1[b];[a][b]concat,sobel_cuda"
    with pytest.raises(FfmpegError, match="on GPU 1, but this filter runs on GPU 0"):
        get_log(*make_source(), "-filter_complex", graph)
