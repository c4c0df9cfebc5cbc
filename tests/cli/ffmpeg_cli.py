"""Runs the built ffmpeg, and compares the output of its filter chains."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

BUILD = Path(os.environ["CUDAVF_BUILD"])
FFMPEG = Path(os.environ.get("CUDAVF_FFMPEG", BUILD / "ffmpeg"))
ROOT = Path(__file__).resolve().parents[2]
CLIPS = BUILD / "tests/cli"
BRANCH = (BUILD / "ffmpeg-tree/RELEASE").read_text()[:3]
HEADERS_VERSION = int(
    re.findall(r"Version: (\d+)", (BUILD / "sources/nv-codec-headers/ffnvcodec.pc").read_text())[0]
)
ON_GPU = "CUDAVF_MOCK_DRIVER" not in os.environ
NVDEC = ("-hwaccel", "cuda", "-hwaccel_output_format", "cuda")
NVENC = ("-c:v", "h264_nvenc")
UP = "format=nv12,hwupload_cuda"
DOWN = "hwdownload,format=nv12"
EVERY_FRAME = ("-an", "-fps_mode", "passthrough")

# The encoder is always the mock, whose packets can be compared. The decoder is real on a GPU.
CODECS = [BUILD / "tests/mock_cuda" / name for name in (["nvenc"] if ON_GPU else ["nvenc", "nvdec"])]
ENVIRONMENT = os.environ | {
    "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [*map(str, CODECS), os.environ.get("LD_LIBRARY_PATH")]))
}

needs_gpu = pytest.mark.skipif(not ON_GPU, reason="the mock driver cannot run this")


class FfmpegError(Exception):
    pass


def run_ffmpeg(*arguments, level="error", text=True):
    command = [FFMPEG, "-nostdin", "-hide_banner", "-v", level, "-y", *arguments]
    result = subprocess.run(command, capture_output=True, env=ENVIRONMENT, check=False, timeout=300)
    result.stderr = result.stderr.decode()
    if result.returncode:
        raise FfmpegError(f"{command} failed with status {result.returncode}:\n{result.stderr}")
    result.stdout = result.stdout.decode() if text else result.stdout
    return result


def get_log(*arguments, level="info"):
    return run_ffmpeg(*arguments, *EVERY_FRAME, "-f", "null", "-", level=level).stderr


def describe_output(*arguments):
    """The part of the log that describes the output's stream and side data."""
    return get_log(*arguments).partition("Output #0")[2]


def get_checksums(*arguments):
    """The size, the aspect ratio and one checksum for each frame."""
    lines = run_ffmpeg("-cpuflags", "0", *arguments, *EVERY_FRAME, "-f", "framecrc", "-").stdout
    return [line.rpartition(", ")[2] for line in lines.splitlines()]


def read_frames(*arguments):
    """The bytes of all frames, or of all the mock encoder's packets."""
    return run_ffmpeg("-cpuflags", "0", *arguments, *EVERY_FRAME, "-f", "rawvideo", "-", text=False).stdout


def get_metadata(graph, key, *inputs):
    printed = run_ffmpeg(
        *inputs, "-filter_complex", f"{graph},metadata=print:key={key}:file=-", "-an", "-f", "null", "-"
    ).stdout
    return [float(value) for value in re.findall(rf"^{key}=(\S+)", printed, re.MULTILINE)]


def assert_same(actual, expected, frame_count):
    assert actual == expected
    assert sum(line.startswith("0x") for line in actual) == frame_count


def assert_near(actual, expected, tolerance):
    """Bytes of equal length, whose root mean square difference is at most `tolerance`."""
    assert len(actual) == len(expected) > 0
    difference = np.frombuffer(actual, np.uint8).astype(float) - np.frombuffer(expected, np.uint8)
    assert np.sqrt(np.mean(difference**2)) <= tolerance
