"""cropdetect_cuda=mode=bars and autocrop, on the clips of generate_letterbox_clips.py."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np

from ffmpeg_cli import CLIPS, get_checksums, run_ffmpeg

LETTERBOXED = json.loads((CLIPS / "letterboxed.json").read_text())
TOLERANCE = 2  # pixels


def upload(clip):
    return f"format={'nv12' if clip['depth'] == 8 else 'p010le'},hwupload_cuda"


def sides(boxes):
    """Left, top, and minus right and bottom, so that more is always further in."""
    x, y, width, height = np.array(boxes, int).T
    return np.stack([x, y, -x - width, -y - height], 1)


def parse_logged_boxes(log):
    return [(x, y, w, h) for w, h, x, y in re.findall(r"crop=(-?\d+):(-?\d+):(\d+):(\d+)", log)]


def detect_on_gpu(clip):
    chain = f"{upload(clip)},cropdetect_cuda=mode=bars"
    return parse_logged_boxes(
        run_ffmpeg("-i", CLIPS / clip["file"], "-vf", chain, "-f", "null", "-", level="info").stderr
    )


def detect_on_cpu(clip):
    command = [
        "/usr/bin/ffmpeg",
        "-i",
        CLIPS / clip["file"],
        "-vf",
        "cropdetect=round=2:skip=0",
        "-f",
        "null",
        "-",
    ]
    return parse_logged_boxes(
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True).stderr
    )


@cache
def errors(detector):
    """For each clip, by how many pixels each side of each frame's box lies inside the truth."""
    with ThreadPoolExecutor(2) as pool:
        return [
            sides(boxes) - sides(clip["boxes"])
            for clip, boxes in zip(LETTERBOXED, pool.map(detector, LETTERBOXED), strict=True)
        ]


def clips_where(condition, detector=detect_on_gpu, half=None):
    pairs = zip(LETTERBOXED, errors(detector), strict=True)
    return [
        f"{clip['file']}: {clip['scene']}"
        for clip, error in pairs
        if half in (None, clip["half"]) and condition(clip, error)
    ]


def loses_picture(_, error):
    return error.max() > TOLERANCE


def ends_wrong(_, error):
    return abs(error[-1]).max() > TOLERANCE


def test_no_frame_loses_picture():
    assert len(LETTERBOXED) >= 60
    assert clips_where(loses_picture) == []


def test_the_last_box_is_right():
    for half in ("tuning", "held out"):
        wrong, count = clips_where(ends_wrong, half=half), len(clips_where(lambda *_: True, half=half))
        assert len(wrong) <= 0.05 * count, wrong


def test_it_is_right_more_often_than_cropdetect():
    for half in ("tuning", "held out"):
        for fault in (loses_picture, ends_wrong):
            counts = [len(clips_where(fault, detector, half)) for detector in (detect_on_gpu, detect_on_cpu)]
            print(f"{half}, {fault.__name__}: {counts[0]} clips, and {counts[1]} with cropdetect")
            assert counts[0] < counts[1]


def test_clear_bars_are_right_from_the_first_frame():
    clear = ("letterbox", "pillarbox", "portrait", "thin bars", "both", "off centre", "pq letterbox")
    assert clips_where(lambda clip, error: clip["scene"] in clear and abs(error).max() > TOLERANCE) == []


def test_the_box_does_not_flicker():
    def changes(boxes):
        return sum((a != b).any(axis=None) for a, b in pairwise(boxes))

    def flickers(clip, error):
        """A side may close once more than the truth moves it."""
        truth = sides(clip["boxes"])
        return any(
            changes(side) > changes(true) + 1 for side, true in zip((error + truth).T, truth.T, strict=True)
        )

    assert clips_where(flickers) == []


def test_autocrop_fits_what_the_detector_finds():
    fit = "pad_cuda=160:120:fit=contain:fill=blur"
    for scene in ("pillarbox", "both", "grows"):
        clip = next(clip for clip in LETTERBOXED if clip["scene"] == scene)
        source, down = ("-i", CLIPS / clip["file"]), "convert_cuda=nv12,hwdownload,format=nv12"
        frames = get_checksums(*source, "-vf", f"{upload(clip)},{fit}:autocrop=1,{down}")[
            -len(clip["boxes"]) :
        ]
        boxes = detect_on_gpu(clip)
        for n in (0, len(boxes) - 1):
            x, y, w, h = boxes[n]
            chain = f"select=eq(n\\,{n}),crop={w}:{h}:{x}:{y},{upload(clip)},{fit},{down}"
            assert frames[n] == get_checksums(*source, "-vf", chain)[-1]
