"""Real footage against the CPU filters. On a GPU, NVDEC decodes it."""

import tempfile
from pathlib import Path

from ffmpeg_cli import CLIPS, NVDEC, ON_GPU, assert_same, get_checksums, get_metadata, run_ffmpeg
from generate_clips import FRAMES


def on_gpu(clip, chain, pixel_format="nv12", cpu_format="yuv420p"):
    decoder = NVDEC if ON_GPU else ()
    upload = "" if ON_GPU else f"format={pixel_format},hwupload_cuda,"
    return (
        *decoder,
        "-i",
        CLIPS / clip,
        "-vf",
        f"{upload}{chain},hwdownload,format={pixel_format},format={cpu_format}",
    )


def on_cpu(clip, chain):
    return "-i", CLIPS / clip, "-vf", chain


def assert_close(actual, expected, decibels, selection="null"):
    with tempfile.TemporaryDirectory() as directory:
        paths = [Path(directory) / name for name in ("actual.nut", "expected.nut")]
        for arguments, path in zip((actual, expected), paths, strict=True):
            run_ffmpeg(*arguments, "-fps_mode", "passthrough", "-c:v", "rawvideo", path)
        in_step = "setpts=N/TB"
        graph = f"[0]{in_step},{selection},{in_step}[a];[1]{in_step}[b];[a][b]psnr"
        for plane in "yuv":
            measured = get_metadata(graph, f"lavfi.psnr.psnr.{plane}", "-i", paths[0], "-i", paths[1])
            assert len(measured) == FRAMES
            assert min(measured) >= decibels, f"{actual[-1]}, plane {plane}"


def test_h264():
    actual = get_checksums(*on_gpu("phone.h264", "sobel_cuda,pad_cuda=2048:1152:-1:-1"))
    assert_same(actual, get_checksums(*on_cpu("phone.h264", "sobel,pad=2048:1152:-1:-1")), FRAMES)


def test_ten_bit_hevc():
    actual = get_checksums(*on_gpu("deep.hevc", "sobel_cuda,pad_cuda=1280:720", "p010le", "yuv420p10le"))
    # CPU pad's black has chroma 514.
    neutral = "if(lt(Y,267),p(X,Y),512)"
    expected = get_checksums(*on_cpu("deep.hevc", f"sobel,pad=1280:720,geq=i=n:lum='p(X,Y)':cb='{neutral}'"))
    assert_same(actual, expected, FRAMES)


def test_a_stream_that_changes_size():
    actual = on_gpu("changing.h264", "pad_cuda=1280:720:fit=contain")
    frames, wide = get_checksums(*actual), get_checksums(*on_cpu("wide.h264", "null"))
    assert_same(frames[: -2 * FRAMES], wide, FRAMES)
    assert frames[-FRAMES:] == wide[-FRAMES:]
    narrow = on_cpu("narrow.h264", "scale=960:720:flags=bicubic,setsar=1,pad=1280:720:-1:-1")
    assert_close(actual, narrow, 40, f"trim=start_frame={FRAMES}:end_frame={2 * FRAMES}")


def test_fit_from_four_times_down_to_four_times_up():
    for area, size in (
        ("1920:1080", "480:270"),
        ("1920:1080", "1280:720"),
        ("640:360", "960:540"),
        ("320:180", "1280:720"),
    ):
        actual = on_gpu("phone.h264", f"crop_cuda={area},pad_cuda={size}:fit=contain")
        assert_close(actual, on_cpu("phone.h264", f"crop={area},scale={size}:flags=bicubic"), 40)


def test_blurred_bars():
    for sigma in (2, 20, 60, 200, 1024):
        actual = on_gpu(
            "wide.h264",
            f"crop_cuda=404:720,pad_cuda=1280:720:-1:-1:fill=blur:sigma={sigma},crop_cuda=438:720:0",
        )
        behind = f"scale=1280:720:force_original_aspect_ratio=increase,crop=1280:720,gblur={sigma}"
        assert_close(actual, on_cpu("wide.h264", f"crop=404:720,{behind},crop=438:720:0"), 35)
