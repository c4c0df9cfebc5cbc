"""Times whole ffmpeg commands, ours beside stock, once they are running steadily."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

Row = dict[str, str | float | None]
Times = tuple[float, float] | None  # microseconds on the clock and of CPU time, if the command ran

PHONE_VIDEO = "/usr/share/forensics-samples/original-files/movie1/VID_20191220_170832.mp4"
CLIP = Path(os.environ.get("CUDAVF_CLIP", PHONE_VIDEO))
WARM_UP_SECONDS = 0.3
TIMED_SECONDS = 0.6
OPENCL = ["-init_hw_device", "opencl:,platform_vendor=NVIDIA"]


@dataclass(frozen=True)
class Command:
    ffmpeg: Path
    arguments: list[str]

    def get_command_line(self, *more: str) -> list[str]:
        return [str(self.ffmpeg), "-v", "error", "-nostdin", *self.arguments, *more, "-f", "null", "-"]


def read_cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def time_steady_state(command: Command, seconds: float = TIMED_SECONDS) -> Times:
    """The times a frame."""
    samples: list[tuple[float, int, float]] = []
    line = command.get_command_line("-progress", "pipe:1", "-stats_period", "0.1")
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        for text in process.stdout or []:
            if text.startswith("frame=") and (frames := int(text[6:])) > 0:
                samples.append((time.perf_counter(), frames, read_cpu_seconds(process.pid)))
                if samples[-1][0] - samples[0][0] > WARM_UP_SECONDS + seconds:
                    break
        process.kill()
    samples = [sample for sample in samples if sample[0] - samples[0][0] >= WARM_UP_SECONDS]
    if len(samples) < 3:
        return None
    rate = statistics.median((b[1] - a[1]) / (b[0] - a[0]) for a, b in pairwise(samples))
    frames = samples[-1][1] - samples[0][1]
    return 1e6 / rate, 1e6 * (samples[-1][2] - samples[0][2]) / frames


def make_noise_input(size: str, pixel_format: str, chain: str, before_loop: str = "null") -> list[str]:
    """Eight frames of noise, in a loop."""
    source = f"color=gray:s={size},trim=end_frame=8,noise=alls=100:allf=t+u,format={pixel_format}"
    return ["-filter_complex", f"{source},{before_loop},loop=-1:8,setpts=N,{chain}"]


def compute_checksums(command: Command, download: str) -> str:
    """Of the first frames, which end in `download` if they are on the GPU."""
    *options, chain = command.arguments
    output = ["-frames:v", "5", "-f", "framecrc", "-"]
    line = [str(command.ffmpeg), "-v", "error", *options, f"{chain},{download}", *output]
    return subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout


def make_row(group: str, case: str, who: str, times: Times) -> Row:
    wall, cpu = times or (None, None)
    return {"group": group, "case": case, "who": who, "wall": wall, "cpu": cpu}


def check_pictures(ours: Path, stock: Path) -> None:
    """The chain that the other rows time gives the picture of the CPU filters."""
    gpu = Command(
        ours, make_noise_input("3840x1600", "nv12", "hwupload_cuda,sobel_cuda,pad_cuda=3840:2160:-1:-1")
    )
    cpu = Command(stock, make_noise_input("3840x1600", "nv12", "format=yuv420p,sobel,pad=3840:2160:-1:-1"))
    if compute_checksums(gpu, "hwdownload,format=nv12") != compute_checksums(cpu, "format=nv12"):
        raise SystemExit("hwupload_cuda,sobel_cuda,pad_cuda does not give the picture of sobel,pad.")


def time_resident_frames(ours: Path, stock: Path) -> Iterator[Row]:
    pad = "=3840:2160:-1:-1"
    for who, ffmpeg, upload, chain in (
        ("nothing but the CLI", ours, "hwupload_cuda", "null"),
        ("pad_cuda", ours, "hwupload_cuda", f"pad_cuda{pad}"),
        ("sobel_cuda", ours, "hwupload_cuda", "sobel_cuda"),
        ("sobel_cuda,pad_cuda", ours, "hwupload_cuda", f"sobel_cuda,pad_cuda{pad}"),
        ("sobel_cuda scoring", ours, "hwupload_cuda", "sobel_cuda=stats=1:output=source"),
        ("stock pad_cuda", stock, "hwupload_cuda", f"pad_cuda{pad}"),
        (
            "pad_opencl",
            stock,
            "hwupload",
            "pad_opencl=3840:2176:0:288",
        ),  # faults unless the canvas is a multiple of 32
        ("sobel_opencl", stock, "hwupload", "sobel_opencl"),
        ("CPU pad", stock, "null", f"pad{pad}"),
        ("CPU sobel", stock, "format=yuv420p", "sobel"),
        ("CPU sobel,signalstats", stock, "format=yuv420p", "sobel=planes=1,signalstats"),
    ):
        arguments = [
            *(OPENCL if "opencl" in who else []),
            *make_noise_input("3840x1600", "nv12", chain, upload),
        ]
        yield make_row("resident", "3840x1600 nv12", who, time_steady_state(Command(ffmpeg, arguments)))


def time_transfers(ours: Path, stock: Path) -> Iterator[Row]:
    for size, pixel_format, cpu_format in (
        ("3840x2160", "nv12", "yuv420p"),
        ("3840x2160", "p010le", "yuv420p10le"),
        ("1920x1080", "nv12", "yuv420p"),
    ):
        pad = "=iw:ih+16:0:8"
        # Stock pad_cuda refuses 10 bits, so there it gets the upload alone.
        stock_pad = f"pad_cuda{pad}" if pixel_format == "nv12" else "null"
        for case, tail in (
            (f"{size} {pixel_format}, up", "null"),
            (f"{size} {pixel_format}, up and down", f"hwdownload,format={pixel_format}"),
        ):
            for who, command in (
                (
                    "ours",
                    Command(
                        ours,
                        make_noise_input(
                            size, pixel_format, f"hwupload_cuda,sobel_cuda,pad_cuda{pad},{tail}"
                        ),
                    ),
                ),
                (
                    "stock",
                    Command(stock, make_noise_input(size, pixel_format, f"hwupload_cuda,{stock_pad},{tail}")),
                ),
            ):
                yield make_row("transfers", case, who, time_steady_state(command))
        yield make_row(
            "transfers",
            case,
            "CPU",
            time_steady_state(Command(stock, make_noise_input(size, cpu_format, f"sobel,pad{pad}"))),
        )

    for case, arguments in (
        (
            "3840x2160 nv12, up from our buffers",
            ["-filter_complex", "nullsrc=s=3840x2160,format=nv12,hwupload_cuda"],
        ),
        (
            "3840x2160 nv12, down",
            make_noise_input("3840x2160", "nv12", "hwdownload,format=nv12", "hwupload_cuda"),
        ),
    ):
        for who, ffmpeg in (("ours", ours), ("stock", stock)):
            yield make_row("transfers", case, who, time_steady_state(Command(ffmpeg, arguments)))
    scoring = make_noise_input("3840x2160", "nv12", "hwupload_cuda,sobel_cuda=stats=1:output=source")
    yield make_row(
        "transfers", "3840x2160 nv12, up and scored", "ours", time_steady_state(Command(ours, scoring))
    )
    scoring = make_noise_input("3840x2160", "yuv420p", "sobel=planes=1,signalstats")
    yield make_row(
        "transfers", "3840x2160 nv12, up and scored", "CPU", time_steady_state(Command(stock, scoring))
    )


def select_median_run(runs: Iterable[Times]) -> Times:
    finished = [times for times in runs if times]
    return statistics.median_low(finished) if finished else None


def measure_interleaved(
    group: str, case: str, commands: dict[str, Command], measure: Callable[[Command], Times], round_count: int
) -> Iterator[Row]:
    """For times that swing with how long a sleeping thread takes to wake."""
    runs = [[measure(command) for command in commands.values()] for _ in range(round_count)]
    for who, times in zip(commands, zip(*runs, strict=True), strict=True):
        yield make_row(group, case, who, select_median_run(times))


def time_cpu_decoding(ours: Path, stock: Path) -> Iterator[Row]:
    source = ["-stream_loop", "-1", "-i", str(CLIP), "-an", "-fps_mode", "passthrough", "-vf"]
    yield from measure_interleaved(
        "transfers",
        "1080p H.264 decoded on the CPU, up",
        {
            "ours": Command(ours, [*source, "hwupload_cuda,sobel_cuda,pad_cuda=iw:ih+16"]),
            "stock": Command(stock, [*source, "hwupload_cuda,pad_cuda=iw:ih+16"]),
            "CPU": Command(stock, [*source, "sobel,pad=iw:ih+16"]),
        },
        lambda command: time_steady_state(command, 1.5) if CLIP.exists() else None,
        5,
    )


def time_16_processes(command: Command) -> Times:
    with ThreadPoolExecutor(16) as pool:
        return select_median_run(pool.map(time_steady_state, [command] * 16, [5.0] * 16))


def time_whole_process(command: Command) -> Times:
    start = time.perf_counter()
    subprocess.run(command.get_command_line("-frames:v", "1"), check=True)
    return 1e6 * (time.perf_counter() - start), 0


def time_worst_cases(ours: Path, stock: Path) -> Iterator[Row]:
    """Where pinning cannot pay, it must not cost. The chain is the same on both sides."""
    chain = "hwupload_cuda,pad_cuda=iw:ih+16,hwdownload,format=nv12"
    full_hd = make_noise_input("1920x1080", "nv12", chain)
    one_frame = ["-filter_complex", f"color=s=3840x2160,format=nv12,{chain}"]
    cases: list[tuple[str, list[str], Callable[[Command], Times], int]] = [
        ("320x240", make_noise_input("320x240", "nv12", chain), time_steady_state, 3),
        ("1080p, one filter thread", ["-filter_complex_threads", "1", *full_hd], time_steady_state, 1),
        ("one 4K frame, whole process", one_frame, time_whole_process, 5),
        ("1080p, 16 processes, each", full_hd, time_16_processes, 1),
    ]
    for case, arguments, measure, round_count in cases:
        commands = {"ours": Command(ours, arguments), "stock": Command(stock, arguments)}
        yield from measure_interleaved("worst cases", case, commands, measure, round_count)


GROUPS = {
    "resident": time_resident_frames,
    "transfers": time_transfers,
    "decoded": time_cpu_decoding,
    "worst-cases": time_worst_cases,
}
