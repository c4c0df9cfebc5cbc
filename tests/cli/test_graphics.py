"""cropdetect_cuda=mode=bars keeps the flat areas of compressed slides, cartoons and screen recordings."""

import re
import subprocess

import cv2
import numpy as np
import pytest

from ffmpeg_cli import UP, get_log

WIDTH, HEIGHT, FRAME_COUNT = 640, 360, 30

# A background, and rectangles (left, top, right, bottom) with their RGB colors. Lines of text appear on top.
SCENES = {
    "blue sky": ((0, 0, 255), [((0, 240, 640, 360), (0, 160, 0))]),
    "night sky and sea": ((10, 10, 70), [((0, 60, 640, 300), (200, 180, 90))]),
    "navy margins": ((0, 0, 128), [((80, 0, 560, 360), (220, 220, 220))]),
    "maroon frame": ((60, 0, 10), [((60, 40, 580, 320), (240, 240, 240))]),
    "slide with a header": ((30, 30, 30), [((0, 0, 640, 56), (20, 90, 160))]),
    "slide with an inset header": ((0, 0, 0), [((0, 24, 640, 80), (20, 90, 160))]),
    "slide with a footer": ((0, 0, 0), [((0, 320, 640, 360), (200, 200, 200))]),
    "slide with a banner": ((20, 20, 20), [((0, 140, 640, 220), (200, 60, 20))]),
    "slide with a picture": ((28, 28, 28), [((120, 60, 520, 300), (180, 200, 160))]),
    "window on half a desktop": ((26, 26, 26), [((0, 0, 320, 360), (250, 250, 250))]),
    "window beside a dark panel": ((24, 24, 24), [((30, 0, 440, 360), (250, 250, 250))]),
    "black ground": ((0, 0, 0), [((0, 0, 640, 280), (250, 150, 60))]),
}


def draw_frames(background, rectangles):
    frame = np.full((HEIGHT, WIDTH, 3), background, np.uint8)
    for (left, top, right, bottom), color in rectangles:
        frame[top:bottom, left:right] = color
    for index in range(FRAME_COUNT):
        if index % 10 == 9:
            cv2.putText(
                frame, "One more point", (180, 120 + 4 * index), cv2.FONT_HERSHEY_DUPLEX, 0.8, (130, 130, 130)
            )
        yield frame.copy()


def detect_boxes(frames, path):
    height, width, _ = frames[0].shape
    options = f"-v error -f rawvideo -pix_fmt rgb24 -s {width}x{height} -i -"
    options += " -pix_fmt yuv420p -preset veryfast -crf 26"
    subprocess.run(["/usr/bin/ffmpeg", *options.split(), path], input=np.stack(frames).tobytes(), check=True)
    boxes = re.findall(
        r"crop=(\d+):(\d+):(\d+):(\d+)", get_log("-i", path, "-vf", f"{UP},cropdetect_cuda=mode=bars")
    )
    assert len(boxes) == len(frames)
    return np.array(boxes, int)


@pytest.mark.parametrize("name", SCENES)
def test_the_whole_frame_is_kept(tmp_path, name):
    boxes = detect_boxes(list(draw_frames(*SCENES[name])), tmp_path / "clip.mkv")
    assert (boxes == (WIDTH, HEIGHT, 0, 0)).all()


@pytest.mark.parametrize("name", ["blue sky", "navy margins", "maroon frame"])
def test_black_borders_around_saturated_colors_are_cut(tmp_path, name):
    frames = [np.pad(frame, ((60, 60), (0, 0), (0, 0))) for frame in draw_frames(*SCENES[name])]
    assert abs(detect_boxes(frames, tmp_path / "clip.mkv") - (WIDTH, HEIGHT, 0, 60)).max() <= 4
