#!/usr/bin/env python3
"""Assembles the built PTX with ptxas, and fails on spills, local memory or lost vector accesses."""

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SKIPPED = 77  # as Meson has it
ARCHITECTURES = ("sm_75", "sm_90")  # a T4 and an H100

PTX_VERSION = "6.3"

# The kernels that need no 16-byte accesses.
SCALAR_KERNELS = "build_lut|collect|glyphs|hysteresis|sample_colors"
# A conversion's threads take 8 pixels each, which may be 8 bytes. A blur's threads take a column each.
NARROW_LOADS = rf"{SCALAR_KERNELS}|(convert|lut)_\w+8|blur_\w+"
# The resampler's threads each make one sample of a row, and a warp's stores merge.
NARROW_STORES = rf"{SCALAR_KERNELS}|resample|canny_l\w+|lines_\w+"


def find_text_errors(path: Path) -> Iterator[str]:
    text = path.read_text()
    if not re.fullmatch(NARROW_LOADS, path.stem) and not re.search(r"ld\.global\S*\.v4\.", text):
        yield "no 16-byte load"
    if not re.fullmatch(NARROW_STORES, path.stem) and not re.search(r"st\.global\S*\.v4\.", text):
        yield "no 16-byte store"
    if ".local" in text:
        yield "uses local memory"
    # SI and TI use a few doubles at the end of each strip.
    if len(re.findall(r"\.f(?:16|64)\b", text)) > 40 * path.stem.startswith("siti"):
        yield "uses half or double precision, which crawl on most cards"


def find_version_errors(path: Path) -> Iterator[str]:
    """nvcc always emits its own version."""
    text = path.read_text()
    if "NVIDIA NVVM" not in text and not re.search(rf"^\.version {PTX_VERSION}$", text, re.MULTILINE):
        yield f"is not PTX {PTX_VERSION}, so it needs a newer driver"


def find_assembly_errors(path: Path) -> Iterator[str]:
    """Skips PTX that has passed before, in this build or in one that shares its kernels."""
    cache = Path(os.environ.get("CUDAVF_PTX") or path.parent)
    stamp = cache / f"{hashlib.sha256(path.read_bytes()).hexdigest()}.assembled"
    if stamp.exists():
        return
    for architecture in ARCHITECTURES:
        command = ["ptxas", "-v", "--warning-as-error", f"-arch={architecture}", "-o", os.devnull, str(path)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        stack = re.findall(r"(\d+) bytes (?:stack frame|spill stores)", result.stderr)
        if result.returncode or not stack or any(map(int, stack)):
            yield f"does not assemble without spills or warnings for {architecture}:\n{result.stderr}"
            return
    stamp.touch()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--assemble", action="store_true", help="check ptxas's report instead of the text")
    args = parser.parse_args()
    if args.assemble and not shutil.which("ptxas"):
        print("There is no ptxas.")
        sys.exit(SKIPPED)

    check = find_assembly_errors if args.assemble else find_text_errors
    paths = sorted(args.directory.glob("*.ptx"))
    if args.assemble:  # some variants differ only in their name
        paths = list({path.read_text().replace(path.stem, ""): path for path in paths}.values())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = pool.map(lambda path: [f"{path.name} {fault}" for fault in check(path)], paths)
        faults = [fault for report in reports for fault in report]
    # FFmpeg's own kernels too.
    for path in args.directory.parents[1].rglob("*.ptx"):
        faults += [f"{path.name} {fault}" for fault in find_version_errors(path)]
    print(*faults, f"{len(paths)} kernels, {len(faults)} faults", sep="\n")
    sys.exit(bool(faults) or not paths)


if __name__ == "__main__":
    main()
