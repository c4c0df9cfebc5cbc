"""Exported series, built as a packager would: by a plain ./configure, with no Python and no Meson."""

import os
import shutil

import pytest

import components
from builds import (
    CUDA,
    MAKE,
    ROOT,
    SOURCES,
    fetch_sources,
    make_job,
    run_command,
)
from emulators import TRIPLETS, start_emulator
from filter_list import FILTERS

WINDOWS = ("--arch=x86_64", "--target-os=mingw32")

# MinGW's compilers come in two thread models, and ./run package uses the other.
BUILDS = {
    "7.1": ("windows", *WINDOWS, f"--cxx={TRIPLETS['windows']}-g++-win32"),
    "8.1": ("arm64", "--arch=aarch64", "--target-os=linux"),
    "9.0": ("windows", *WINDOWS, "--enable-shared", "--extra-ldflags=-static-libgcc"),
}


@pytest.mark.parametrize("branch", [make_job(f"export-{branch}", branch) for branch in BUILDS])
def test_export(branch, tmp_path):
    platform, *flags = BUILDS[branch]
    tree = shutil.copytree(fetch_sources(branch) / "ffmpeg", tmp_path / "ffmpeg", symlinks=True)
    run_command(ROOT / "run", "export", tree, tmp_path / "patches")
    for name in (tmp_path / "patches/cudavf-series").read_text().split():
        run_command("patch", "-p1", "--force", "--fuzz=0", "-i", tmp_path / "patches" / name, cwd=tree)

    (tmp_path / "absent").mkdir()
    for name in ("python", "python3", "meson"):
        (tmp_path / "absent" / name).symlink_to(shutil.which("false"))
    variables = {
        "PATH": f"{tmp_path / 'absent'}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": SOURCES / "nv-codec-headers",
    }
    flags += [*components.FLAGS["minimal"], *CUDA, "--optflags=-O0", "--pkg-config=pkg-config"]
    flags.append("--disable-filter=metadata")  # configure forgets that a DLL with it needs libavformat
    run_command("./configure", f"--cross-prefix={TRIPLETS[platform]}-", *flags, cwd=tree, **variables)
    run_command(*MAKE, "install", f"DESTDIR={tmp_path}", cwd=tree, **variables)

    with start_emulator(platform) as (launcher, variables):
        listed = run_command(
            launcher, *tmp_path.glob("usr/local/bin/ffmpeg*"), "-filters", **variables
        ).split()
    assert set(FILTERS) <= set(listed), f"{set(FILTERS) - set(listed)} are missing."
