"""Reads tests/fate/cases.txt, and makes each case's filter graphs.

As a program, it regenerates the references from the CPU chains. usage: fate_cases.py FFMPEG
"""

import subprocess
import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

DIRECTORY = Path(__file__).resolve().parent.parent / "tests/fate"


@dataclass(frozen=True)
class Format:
    cpu_format: str  # the planar format that the CPU filters take
    depth: int
    since: str = "7.1"  # the first branch that uploads it


FORMATS = {
    "nv12": Format("yuv420p", 8),
    "nv16": Format("yuv422p", 8, "8.1"),
    "p010le": Format("yuv420p10le", 10),
    "p016le": Format("yuv420p16le", 16),
    "yuv420p": Format("yuv420p", 8),
    "yuva420p": Format("yuva420p", 8),
    "yuv444p": Format("yuv444p", 8),
    "yuv422p10le": Format("yuv422p10le", 10, "8.1"),
    "yuv444p16le": Format("yuv444p16le", 16),
    "bgr0": Format("gbrp", 8),
    "rgba": Format("gbrap", 8, "8.1"),
}


def compute_sobel_sum(across: bool) -> str:
    """gx or gy as an expression for geq, with zeros beyond the plane."""
    terms = []
    for side, (along, weight) in product((-1, 1), ((-1, 1), (0, 2), (1, 1))):
        x, y = (f"X{side:+}", f"Y{along:+}") if across else (f"X{along:+}", f"Y{side:+}")
        terms.append(f"{side * weight:+}*between({x},0,W-1)*between({y},0,H-1)*p({x},{y})")
    return "".join(terms)


@dataclass(frozen=True)
class Case:
    name: str
    format: str
    size: str
    before: str
    gpu: str
    cpu: str

    @property
    def reference(self) -> Path:
        return DIRECTORY / "ref" / self.name

    def format_source(self) -> str:
        """Three frames of slopes with light noise, and patches of noise that saturate."""
        fmt = FORMATS[self.format]
        top = 1 << fmt.depth

        def samples(seed: int) -> str:
            noise = f"mod((X*X*31+Y*Y*17+X*Y*7+N*101+{seed})*40503,65521)/65521"
            slope = f"mod(X*{seed}+Y*3+N*5,230)/256"
            return f"'{top}*if(mod(floor(X/9)+floor(Y/7),5),{slope}+{noise}/10,{noise})'"

        names = ("r", "g", "b", "a") if fmt.cpu_format.startswith("gbr") else ("lum", "cb", "cr", "a")
        planes = ":".join(f"{name}={samples(seed)}" for seed, name in enumerate(names, 1))
        return f"nullsrc=s={self.size}:r=25:d=0.12,format={fmt.cpu_format},geq={planes},setsar=1"

    def gpu_graph(self) -> str:
        def repack(name: str) -> str:
            return f"scale=flags=neighbor+bitexact+accurate_rnd:sws_dither=none,format={name}"

        down = f"hwdownload,format={self.format},{repack(FORMATS[self.format].cpu_format)}"
        return ",".join(
            filter(
                None,
                (self.format_source(), repack(self.format), self.before, "hwupload_cuda", self.gpu, down),
            )
        )

    def cpu_graph(self) -> str:
        chain = self.cpu.format(gx=compute_sobel_sum(across=True), gy=compute_sobel_sum(across=False))
        return ",".join(
            filter(
                None, (self.format_source(), self.before, chain, f"format={FORMATS[self.format].cpu_format}")
            )
        )


def parse_version(branch: str) -> tuple[int, ...]:
    return (sys.maxsize,) if branch == "master" else tuple(map(int, branch.split(".")))


def read_cases(branch: str) -> list[Case]:
    lines = [line for line in (DIRECTORY / "cases.txt").read_text().splitlines() if line and line[0] != "#"]
    cases = [Case(*(field.strip() for field in line.split(" | "))) for line in lines]
    return [case for case in cases if parse_version(FORMATS[case.format].since) <= parse_version(branch)]


def generate_fate_files(branch: str, directory: Path) -> dict[str, bytes]:
    """The files that make the cases `make fate-cudavf-NAME` targets when they are put at `directory`."""
    files = {}
    rules = "# Made from cases.txt. These need a GPU, so they are part of fate-hw and not of fate.\n"
    for case in read_cases(branch):
        files[f"{case.name}.graph"] = f"{case.gpu_graph()}\n".encode()
        files[f"{case.name}.ref"] = (
            case.reference.read_bytes() if case.reference.exists() else b""
        )  # a new case
        target = f"fate-cudavf-{case.name}"
        rules += (
            f"FATE_CUDAVF += {target}\n"
            f"{target}: CMD = framecrc -/filter_complex $(SRC_PATH)/{directory}/{case.name}.graph\n"
            f"{target}: REF = $(SRC_PATH)/{directory}/{case.name}.ref\n"
        )
    rules += (
        "$(FATE_CUDAVF): ffmpeg$(PROGSSUF)$(EXESUF)\n"
        "FATE_HW-$(CONFIG_CUDAVF) += $(FATE_CUDAVF)\n"
        "fate-cudavf: $(FATE_CUDAVF)\n"
    )
    return files | {"fate.mak": rules.encode()}


def compute_checksums(ffmpeg: list[str], graph: str) -> str:
    """Includes any error message. FFmpeg's AVX-512 Sobel differs from its C code, so assembly is disabled."""
    options = ("-v", "error", "-cpuflags", "0", "-filter_complex", graph, "-bitexact", "-f", "framecrc", "-")
    return subprocess.check_output(
        [*ffmpeg, *options], stdin=subprocess.DEVNULL, stderr=subprocess.STDOUT, text=True
    )


if __name__ == "__main__":
    for fate_case in read_cases("9.0"):
        fate_case.reference.write_text(compute_checksums(sys.argv[1:], fate_case.cpu_graph()))
