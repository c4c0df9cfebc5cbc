"""Times the commands that rotate and convert, a stream in real time, and filters behind NVDEC."""

import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from commands import CLIP, Command, Row, Times, make_noise_input, measure_interleaved, time_steady_state

NVDEC = ["-hwaccel", "cuda", "-hwaccel_output_format", "cuda"]
TO_BGR = "convert_cuda=bgr24,hwdownload,format=bgr24"
STOCK_TO_BGR = "hwdownload,format=nv12,format=bgr24"
PILLARBOX = "crop_cuda=iw*3/4:ih,pad_cuda=iw*4/3:ih:-1:-1"
AUTOCROP = "pad_cuda=1920:1080:fit=contain:autocrop=1"


def time_pipelines(ours: Path, stock: Path) -> Iterator[Row]:
    fit = "pad_cuda=1920:1080:fit=contain"
    for case, size, our_chain, stock_chain in (
        (
            "4K rotated and fitted into 1080p",
            "3840x2160",
            f"pad_cuda=transpose=clock,{fit}",  # as the CLI puts it together
            "transpose_cuda=clock,scale_cuda=608:1080,pad_cuda=1920:1080:-1:-1",
        ),
        ("1080p to bgr24 in host memory", "1920x1080", TO_BGR, STOCK_TO_BGR),
        (
            "1080p to a 640x640 bgr24 letterbox in host memory",
            "1920x1080",
            "pad_cuda=640:640:fit=contain:color=0x727272:format=bgr24,hwdownload,format=bgr24",
            f"scale_cuda=640:360,pad_cuda=640:640:-1:-1:0x727272,{STOCK_TO_BGR}",
        ),
    ):
        commands = {
            who: Command(ffmpeg, make_noise_input(size, "nv12", chain, "hwupload_cuda"))
            for who, ffmpeg, chain in (("ours", ours, our_chain), ("stock", stock, stock_chain))
        }
        yield from measure_interleaved("pipelines", case, commands, time_steady_state, 1)


def time_real_time(ours: Path, stock: Path) -> Iterator[Row]:
    chain = "settb=1/60,setpts=N,realtime,hwupload_cuda,pad_cuda=iw:ih+16,hwdownload,format=nv12"
    source = "color=gray:s=3840x2160:r=60,trim=end_frame=8,noise=alls=100:allf=t+u,format=nv12,loop=-1:8"
    commands = {
        who: Command(ffmpeg, ["-filter_complex", f"{source},{chain}"])
        for who, ffmpeg in (("ours", ours), ("stock", stock))
    }
    yield from measure_interleaved(
        "real time", "4K60 nv12, up, padded and down", commands, partial(time_steady_state, seconds=3), 2
    )


def time_processes(count: int, command: Command) -> Times:
    """The time a frame of all the processes as one."""
    with ThreadPoolExecutor(count) as pool:
        runs = [
            times
            for times in pool.map(time_steady_state, [command] * count, [2.0 if count == 1 else 5.0] * count)
            if times
        ]
    return (
        (1 / sum(1 / wall for wall, _ in runs), sum(cpu for _, cpu in runs) / count)
        if len(runs) == count
        else None
    )


def time_nvdec_chains(ours: Path, stock: Path) -> Iterator[Row]:
    source = [*NVDEC, "-stream_loop", "-1", "-i", str(CLIP)]
    commands = {
        who: Command(ffmpeg, [*source, "-an", "-fps_mode", "passthrough", "-vf", chain])
        for who, ffmpeg, chain in (
            ("decoding alone", ours, "null"),
            ("sobel_cuda,pad_cuda", ours, "sobel_cuda,pad_cuda=iw:ih+16"),
            ("canny_cuda", ours, "canny_cuda"),
            ("siti_cuda", ours, "siti_cuda"),
            ("cropdetect_cuda", ours, "cropdetect_cuda=mode=bars"),
            ("autocrop, copying each frame", ours, f"{AUTOCROP}:passthrough=0"),
            ("autocrop, old bars made blurred", ours, f"{PILLARBOX},{AUTOCROP}:fill=blur"),
            ("bgr24 in host memory", ours, TO_BGR),
            ("stock, bgr24 in host memory", stock, STOCK_TO_BGR),
        )
    }
    for case, count in (("one stream", 1), ("eight processes", 8)):
        yield from measure_interleaved("nvdec", case, commands, partial(time_processes, count), 1)
    on_cpu = {
        f"stock, {name}": Command(stock, [*source, "-an", "-vf", f"hwdownload,format=nv12,{name}"])
        for name in ("edgedetect", "siti")
    }
    yield from measure_interleaved("nvdec", "one stream", on_cpu, partial(time_processes, 1), 1)


WAITING_CHAINS = {
    "scores": "sobel_cuda=stats=1:output=source:{}",
    "siti_cuda": "siti_cuda={}",
    "autocrop": "pad_cuda=fit=contain:autocrop=1:passthrough=0:{}",
    "model input": "pad_cuda=640:640:fit=contain:format=rgb24,hwdownload={},format=rgb24",
}
BUSY_PROCESS = """
import torch
matrix = torch.rand(8192, 8192, device="cuda", dtype=torch.half)
print(flush=True)
while True:
    for _ in range(50):
        matrix @ matrix
    torch.cuda.synchronize()
"""


def encode_small_clip(ours: Path, height: int) -> Path:
    """Long enough that the decoder is seldom flushed for the next loop."""
    path = ours.parent / f"bench/{height}p.mp4"
    if not path.exists():
        source = [str(ours), "-v", "error", "-stream_loop", "7", "-i", str(CLIP), "-an"]
        source += ["-vf", f"scale=-2:{height}", "-r", "30"]
        frames = subprocess.check_output([*source, "-f", "yuv4mpegpipe", "-"])
        x264 = "x264 --preset veryfast --bframes 0 --demuxer y4m -o - -"
        stream = subprocess.check_output(x264.split(), input=frames)
        subprocess.run([ours, "-v", "error", "-i", "-", "-c", "copy", path], input=stream, check=True)
    return path


def time_waiting_chains(ours: Path, case: str, height: int, process_count: int) -> Iterator[Row]:
    clip = ["-stream_loop", "-1", "-i", str(encode_small_clip(ours, height)), "-fps_mode", "passthrough"]
    chains = {"decoding alone": "null"} | {
        who: chain.format("async_depth=auto") for who, chain in WAITING_CHAINS.items()
    }
    chains["model input, async_depth=1"] = WAITING_CHAINS["model input"].format("async_depth=1")
    commands = {who: Command(ours, [*NVDEC, *clip, "-vf", chain]) for who, chain in chains.items()}
    yield from measure_interleaved("shared", case, commands, partial(time_processes, process_count), 1)


def time_shared_gpu(ours: Path, _: Path) -> Iterator[Row]:
    for height in (720, 360):
        yield from time_waiting_chains(ours, f"eight {height}p streams", height, 8)
    with subprocess.Popen([sys.executable, "-c", BUSY_PROCESS], stdout=subprocess.PIPE) as busy:
        try:
            if busy.stdout and busy.stdout.readline():  # it ends at once without PyTorch
                yield from time_waiting_chains(ours, "one 720p stream beside PyTorch", 720, 1)
        finally:
            busy.kill()


GROUPS = {
    "shared": time_shared_gpu,
    "pipelines": time_pipelines,
    "real-time": time_real_time,
    "nvdec": time_nvdec_chains,
}
