#!/usr/bin/env python3
"""Runs the benchmark on this machine's GPU, and writes results.json, results.md and chart.svg."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import commands
import compositing
import pipelines
import report
from commands import Row

KERNEL_GROUPS = (
    "limits",
    "pad",
    "sobel",
    "modes",
    "fit",
    "bars",
    "rotate",
    "zoom",
    "convert",
    "tonemap",
    "canny",
    "siti",
    "cropdetect",
    "preemption",
    "sweep",
)
WITH_STOCK = ("pad", "fit", "rotate", "convert")
MAX_PROCESS_COUNT = 8
COMMAND_GROUPS = commands.GROUPS | pipelines.GROUPS | compositing.GROUPS


def measure(program: Path, groups: list[str], **environment: str) -> list[Row]:
    output = subprocess.run(
        [program, *groups], stdout=subprocess.PIPE, env=os.environ | environment, check=True
    ).stdout
    return [json.loads(line) for line in output.splitlines()]


def time_start_up(program: Path) -> Iterator[Row]:
    measure(program, ["start-up"])  # fills the driver's cache
    for case, disabled in (("JIT cache off", "1"), ("JIT cache warm", "0")):
        rows = [row for _ in range(3) for row in measure(program, ["start-up"], CUDA_CACHE_DISABLE=disabled)]
        for who in dict.fromkeys(row["who"] for row in rows):
            runs = sorted((row for row in rows if row["who"] == who), key=lambda row: float(row["wall"] or 0))
            yield runs[1] | {"case": case}


def time_kernels(build: Path, groups: list[str]) -> Iterator[Row]:
    """One process for each group. They take turns on the GPU."""
    footage = build / "bench/footage.nv12"
    output = ["-frames:v", "1", "-s", "1920x1080", "-pix_fmt", "nv12", "-f", "rawvideo", str(footage)]
    subprocess.run([build / "ffmpeg", "-v", "error", "-y", "-i", commands.CLIP, *output], check=True)
    jobs = [("measure", group) for group in groups if group in KERNEL_GROUPS]
    jobs += [("measure-stock", f"stock-{group}") for group in groups if group in WITH_STOCK]
    with ThreadPoolExecutor(MAX_PROCESS_COUNT) as pool:
        for rows in pool.map(
            lambda job: measure(build / "bench" / job[0], [job[1]], CUDAVF_FOOTAGE=str(footage)), jobs
        ):
            yield from rows


def collect_rows(build: Path, groups: list[str]) -> Iterator[Row]:
    ours, stock = build / "ffmpeg", build / "bench/ffmpeg"
    if set(groups) & set(KERNEL_GROUPS):
        yield from time_kernels(build, groups)
    if "start-up" in groups:
        yield from time_start_up(build / "bench/measure")
    if "python" in groups:
        yield from measure(Path(sys.executable), [str(Path(__file__).with_name("tensors.py")), str(ours)])
    if whole_commands := [group for group in groups if group in COMMAND_GROUPS]:
        commands.check_pictures(ours, stock)
    for group in whole_commands:
        yield from COMMAND_GROUPS[group](ours, stock)


def main() -> None:
    every_group = [*KERNEL_GROUPS, "start-up", "python", *COMMAND_GROUPS]
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument(
        "groups", nargs="*", metavar="GROUP", help=f"only these, of: {', '.join(every_group)}"
    )
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--output", type=Path, default=Path("build/bench"))
    args = parser.parse_args()
    if unknown := set(args.groups) - set(every_group):
        parser.error(f"no such group: {', '.join(unknown)}")

    query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader", "--id=0"]
    gpu = subprocess.run(query, stdout=subprocess.PIPE, text=True, check=True).stdout.strip()
    machine = f"{gpu.replace(', ', ', driver ')}, {len(os.sched_getaffinity(0))} CPU cores"
    rows = list(collect_rows(args.build.resolve(), args.groups or every_group))

    tables = report.format_tables(machine, rows)
    print(tables)
    args.output.mkdir(parents=True, exist_ok=True)
    (args.output / "results.json").write_text(
        json.dumps({"machine": machine, "unit": "microseconds", "rows": rows}, indent=1)
    )
    (args.output / "results.md").write_text(tables)
    if chart := report.draw_chart(machine, rows):
        (args.output / "chart.svg").write_text(chart)


if __name__ == "__main__":
    main()
