"""cropdetect_cuda beside the system's cropdetect, which is GPL and so not in our build."""

import os
import re
import subprocess

import numpy as np

from ffmpeg_cli import run_ffmpeg

# What is uploaded, what cropdetect takes for it, the depth, and the samples of a pixel in the first plane.
FORMATS = (
    ("nv12", "yuv420p", 8, 1),
    ("yuv444p", "yuv444p", 8, 1),
    ("p010le", "yuv420p10le", 10, 1),
    ("yuv444p16le", "yuv444p16le", 16, 1),
    ("bgr0", "bgra", 8, 4),
)
FRAMES = 8


def report(log):
    """Later versions of cropdetect add the limit."""
    lines = re.findall(r"\] (x1:.*|lavfi\.cropdetect\.[xywh].*)", log)
    return [re.sub(r" limit:\S+", "", line) for line in lines]


def write_frames(tmp_path, random, size, cpu_format, depth, samples):
    """Boxes and stray lines about the limit's level, and blank frames."""
    width, height = size
    chroma = {"420": 2 * -(-width // 2) * -(-height // 2), "444": 2 * width * height}.get(cpu_format[3:6], 0)
    with (tmp_path / "frames").open("wb") as file:
        for _ in range(FRAMES):
            frame = random.uniform(14, 20, (height, width, samples))
            (left, right), (top, bottom) = (np.sort(random.integers(0, side + 1, 2)) for side in size)
            frame[top:bottom, left:right] += random.choice([0, 9, 20, 200])
            for _ in range(random.integers(3)):
                frame[random.integers(height)] += 15
                frame[:, random.integers(width)] += 15
            levels = np.append(frame.clip(0, 255), [128] * chroma) * (1 << depth - 8)
            file.write(levels.astype("u1" if depth == 8 else "<u2").tobytes())


def logs(source, pixel_format, gpu_options, cpu_options):
    end = (",metadata=print", "-f", "null", "-")
    actual = run_ffmpeg(
        *source,
        "-vf",
        f"format={pixel_format},hwupload_cuda,cropdetect_cuda={gpu_options}{end[0]}",
        *end[1:],
        level="info",
    ).stderr
    command = [
        "/usr/bin/ffmpeg",
        "-nostdin",
        "-nostats",
        *source,
        "-vf",
        f"cropdetect={cpu_options}{end[0]}",
        *end[1:],
    ]
    return actual, subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_it_is_the_twin_of_cropdetect(tmp_path, subtests):
    random = np.random.default_rng(int(os.environ.get("CUDAVF_SEED", "1")))
    for _ in range(int(os.environ.get("CUDAVF_TRIALS", "600")) // 10):
        pixel_format, cpu_format, depth, samples = FORMATS[random.integers(len(FORMATS))]
        size = random.integers(8, 90, 2)
        write_frames(tmp_path, random, size, cpu_format, depth, samples)
        source = (
            "-f",
            "rawvideo",
            "-pix_fmt",
            cpu_format,
            "-s",
            "{}x{}".format(*size),
            "-i",
            tmp_path / "frames",
        )
        limit = random.choice([24 / 255, 0.08, 0.2, 20 << depth - 8, (24 << depth - 8) + 0.7])
        step, reset, skip, outliers = (
            random.choice(values) for values in ([0, 1, 2, 3, 4, 16], [0, 1, 3], [0, 2], [0, 0, 1, 3])
        )
        options = f"{limit}:{step}:{reset}:{skip}:max_outliers={outliers}"
        with subtests.test(pixel_format=pixel_format, size=size, options=options):
            actual, expected = map(report, logs(source, pixel_format, options, options))
            assert len(actual) == 9 * (FRAMES - skip)
            assert actual == expected


def test_a_limit_below_black_is_on_the_8_bit_scale(tmp_path):
    write_frames(tmp_path, np.random.default_rng(1), (80, 60), "yuv420p10le", 10, 1)
    source = ("-f", "rawvideo", "-pix_fmt", "yuv420p10le", "-s", "80x60", "-i", tmp_path / "frames")
    actual, expected = logs(source, "p010le", "24:2:1", "96:2:1")
    assert report(actual) == report(expected)
    assert len(set(re.findall(r"crop=\S+", actual))) > 2
    assert re.search(r" pts:\d+ t:[\d.]+ limit:24\.000000 crop=", actual)
