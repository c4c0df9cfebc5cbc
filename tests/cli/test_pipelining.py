"""async_depth, and the pipelining that the ffmpeg CLI does by itself."""

import re
import subprocess

import pytest

from ffmpeg_cli import BUILD, CLIPS, ENVIRONMENT, EVERY_FRAME, NVDEC, FfmpegError, get_log, run_ffmpeg
from generate_clips import FRAMES

# Borders come at frame 10, and the rate makes every frame early.
SOURCE = "testsrc2=s=48x32:r=1:d=40,format=yuv420p,"
SOURCE += "geq=lum='if(gte(N,10)*gt(abs(Y-15.5),12),16,60+p(X,Y)/2)':cb=128"
CHAINS = [
    "sobel_cuda=stats=1:threshold=30:enable='mod(n,5)':async_depth={0}",
    "siti_cuda=async_depth={0}",
    "cropdetect_cuda=reset=7:async_depth={0}",
    "cropdetect_cuda=mode=bars:async_depth={0}",
    "pad_cuda=32:32:fit=contain:autocrop=1:async_depth={0}",
    "siti_cuda=async_depth={0},sobel_cuda=stats=1:async_depth={0},hwdownload=async_depth={0}",
]


def describe_frames(inputs, chain):
    """Timestamps, checksums and metadata."""
    output = run_ffmpeg(
        *inputs, "-vf", f"{chain},metadata=print", *EVERY_FRAME, "-f", "framecrc", "-", level="info"
    )
    return output.stdout, re.findall(r"Parsed_metadata.*?\] (.*)", output.stderr)


@pytest.mark.parametrize("chain", CHAINS)
def test_every_depth_gives_the_same_frames(chain):
    expected = describe_frames(("-f", "lavfi", "-i", SOURCE), chain.format(1))
    assert expected[0].count(", 0x") == 40
    for depth in ("auto", 2, 16):
        assert describe_frames(("-f", "lavfi", "-i", SOURCE), chain.format(depth)) == expected


@pytest.mark.parametrize("options", [(), (*NVDEC, "-hwaccel_flags", "unsafe_output")])
def test_no_frame_is_lost_at_a_rebuild(options):
    inputs = (*options, "-i", CLIPS / "sizes.h264")
    expected = describe_frames(inputs, CHAINS[-1].format(1))
    assert expected[0].count(", 0x") == 4 * FRAMES
    assert describe_frames(inputs, CHAINS[-1].format(16)) == expected


def test_a_command_applies_to_the_same_frames():
    chain = "sendcmd='20 sobel_cuda scale 2',siti_cuda=async_depth={},sobel_cuda"
    inputs = ("-f", "lavfi", "-i", SOURCE)
    assert describe_frames(inputs, chain.format(8)) == describe_frames(inputs, chain.format(1))


def test_an_error_loses_no_earlier_frame():
    chain = "pad_cuda=eval=frame,sobel_cuda=stats=1:region=150x8+0+0:async_depth=8"
    chain += ",metadata=print:key=lavfi.sobel.mean"
    with pytest.raises(FfmpegError, match="does not lie within") as error:
        get_log(
            "-reinit_filter",
            "0",
            "-i",
            CLIPS / "sizes.h264",
            "-vf",
            f"scale=eval=frame,hwupload_cuda,{chain}",
        )
    assert str(error.value).count("lavfi.sobel.mean=") == FRAMES


def get_max_lag(source, chain):
    """The most frames that have gone into the chain and not come out, when another goes in."""
    graph = f"{source},hwupload_cuda,showinfo@in=checksum=0,{chain},showinfo@out=checksum=0"
    lag = max_lag = 0
    for name in re.findall(r"showinfo@(in|out) @ \S+ n:", get_log("-filter_complex", graph)):
        max_lag = max(max_lag, lag * (name == "in"))
        lag += 1 if name == "in" else -1
    return max_lag


@pytest.mark.parametrize("chain", ["siti_cuda", "hwdownload"])
def test_the_cli_pipelines_only_what_is_faster_than_real_time(chain):
    assert get_max_lag("color=s=16x16:r=1:d=300", chain) > 0
    assert get_max_lag("color=s=16x16:r=50:d=0.6,realtime", chain) == 0
    assert get_max_lag("color=s=16x16:r=1:d=300", f"{chain}=async_depth=1") == 0


def test_a_pause_in_the_input_releases_the_frames():
    source = ("-probesize", "32", "-f", "rawvideo", "-s", "16x16", "-r", "1", "-threads", "1", "-i", "-")
    graph = "siti_cuda=async_depth=16,metadata=print:key=lavfi.siti.si:file=-:direct=1"
    watchdog = ("timeout", "-s", "KILL", "60")  # ffmpeg does not end on SIGTERM while it reads
    command = [*watchdog, BUILD / "ffmpeg", "-v", "error", *source, "-vf", graph, "-f", "null", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT) as ffmpeg:
        ffmpeg.stdin.write(bytes(384 * 20))
        ffmpeg.stdin.flush()
        lines = [ffmpeg.stdout.readline() for _ in range(40)]  # while the input is still open
    assert lines[-2].startswith(b"frame:19")
