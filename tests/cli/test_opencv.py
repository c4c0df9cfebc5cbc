"""The filters beside OpenCV, on real footage and on noise."""

import itertools

import cv2
import numpy as np

from ffmpeg_cli import CLIPS, read_frames

WIDTH, HEIGHT = 320, 180
SOURCES = {
    "footage": ("-i", CLIPS / "phone.h264"),
    "noise": ("-f", "lavfi", "-i", f"color=gray:s={WIDTH}x{HEIGHT},format=gbrp,noise=alls=100"),
}


def frame(source, chain, *shape):
    data = read_frames(*source, "-frames:v", "1", "-vf", f"scale={WIDTH}:{HEIGHT},{chain}")
    return np.frombuffer(data, np.uint8).reshape(shape)


def test_bilinear_without_antialiasing_is_inter_linear(subtests):
    for name, source in SOURCES.items():
        original = frame(source, "format=bgr0", HEIGHT, WIDTH, 4)[..., :3]
        for width, height in ((160, 90), (107, 61), (33, 170), (640, 360), (501, 203)):
            with subtests.test(name, width=width, height=height):
                scale = f"pad_cuda={width}:{height}:fit=stretch:interp_algo=bilinear:antialias=0:format=bgr24"
                actual = frame(
                    source, f"format=bgr0,hwupload_cuda,{scale},hwdownload,format=bgr24", height, width, 3
                )
                expected = cv2.resize(original, (width, height), interpolation=cv2.INTER_LINEAR)
                assert cv2.absdiff(actual, expected).max() <= 1


def test_canny(subtests):
    for (name, source), (low, high), norm in itertools.product(
        SOURCES.items(), ((100, 200), (20, 60), (9.5, 3.2)), ("l1", "l2")
    ):
        canny = f"hwupload_cuda,canny_cuda={low}:{high}:{norm}"
        for pixel_format, shape in (("yuv444p", (3, HEIGHT, WIDTH)), ("bgr0", (HEIGHT, WIDTH, 4))):
            with subtests.test(name, low=low, norm=norm, pixel_format=pixel_format):
                original, actual = (
                    frame(source, f"format={pixel_format}{chain}", *shape)
                    for chain in ("", f",{canny},hwdownload,format={pixel_format}")
                )
                original, actual = (
                    (original[0], actual[0])
                    if pixel_format == "yuv444p"
                    else (original[..., :3], actual[..., 0])
                )
                expected = cv2.Canny(original, low, high, L2gradient=norm == "l2")
                assert expected.any()
                np.testing.assert_array_equal(actual > 128, expected > 128)


def test_canny_of_a_whole_frame():
    source = ("-i", CLIPS / "phone.h264", "-frames:v", "1", "-vf")
    original, actual = (
        np.frombuffer(read_frames(*source, f"format=nv12{chain}"), np.uint8).reshape(-1, 1920)[:1080]
        for chain in ("", ",hwupload_cuda,canny_cuda=20:60,hwdownload,format=nv12")
    )
    np.testing.assert_array_equal(actual, np.where(cv2.Canny(original, 20, 60), 235, 16))
