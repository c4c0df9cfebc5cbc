"""Makes the builds that the jobs of the matrix test."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from add_to_ffmpeg import identify_branch

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["CUDAVF_BUILD"])
SOURCES = BUILD / "sources"
HOME = BUILD.with_name(BUILD.name + "-matrix")

SAME_SOURCES = (f"-Dffmpeg_source={SOURCES}/ffmpeg", f"-Dheaders_source={SOURCES}/nv-codec-headers")
CUDA = ("--enable-ffnvcodec", "--enable-cuda", "--enable-cuda-llvm")
WITH_DRIVER = ROOT / "tools/with-driver"
MAKE = ("make", "-s", f"-j{len(os.sched_getaffinity(0))}")
PYTEST = (sys.executable, "-m", "pytest")


def make_job(name, *arguments):
    return pytest.param(*arguments, id=name, marks=pytest.mark.job(name))


def try_command(*command, cwd=None, **environment):
    return subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def run_command(*command, **options):
    result = try_command(*command, **options)
    if result.returncode:
        pytest.fail("\n".join([" ".join(map(str, command)), *result.stdout.splitlines()[-150:]]))
    return result.stdout


def set_up_build(name, *options):
    build = HOME / name
    if not (build / "build.ninja").exists():
        run_command("meson", "setup", build, ROOT, "-Dcomponents=minimal", *options)
        (build / "python").symlink_to(BUILD / "python")
    return build


def fetch_sources(branch):
    if branch == identify_branch(SOURCES / "ffmpeg")[0]:
        return SOURCES
    directory = HOME / f"sources-{branch}"
    run_command(sys.executable, ROOT / "tools/sources.py", directory, "--branch", branch)
    return directory


def set_up_branch(branch):
    return set_up_build(branch, f"-Dffmpeg_source={fetch_sources(branch)}/ffmpeg", SAME_SOURCES[1])


def run_suites(build, *names, **environment):
    run_command(
        "meson", "test", "-C", build, "--print-errorlogs", "--timeout-multiplier=2", *names, **environment
    )
