#!/usr/bin/env python3
"""Assembles an FFmpeg tree in the build directory and builds it, doing again only what has changed."""

import argparse
import filecmp
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import add_to_ffmpeg
import components

LIBRARIES = ("avfilter", "avformat", "avcodec", "swscale", "swresample", "avutil")  # in linking order
CONFIGURE_INPUTS = ("configure", "libavfilter/cudavf/configure.sh", "libavfilter/cudavf/generated/filters.sh")


def assemble_tree(sources: Path, tree: Path, objects: Path, excluded: list[str]) -> None:
    origin, copied = sources / "ffmpeg.origin", tree / ".origin"
    if not copied.exists() or not filecmp.cmp(origin, copied, shallow=False):
        for directory in (tree, objects):
            shutil.rmtree(directory, ignore_errors=True)
        shutil.copytree(sources / "ffmpeg", tree, symlinks=True)
        shutil.copy(origin, copied)
    add_to_ffmpeg.add_filters(tree, excluded)


def run_configure(tree: Path, objects: Path, flags: list[str], headers_origin: str) -> None:
    stamp, settings = objects / "configured", "\n".join([*flags, headers_origin])
    newest_input = max((tree / name).stat().st_mtime for name in CONFIGURE_INPUTS if (tree / name).exists())
    if stamp.exists() and stamp.read_text() == settings:
        if stamp.stat().st_mtime > newest_input:
            return
    else:
        shutil.rmtree(objects, ignore_errors=True)  # make does not notice new compiler flags or older headers
    objects.mkdir(exist_ok=True)
    (objects / "src").unlink(missing_ok=True)
    (objects / "src").symlink_to(tree)
    print("Configuring FFmpeg", flush=True)
    result = subprocess.run(
        ["src/configure", *flags], cwd=objects, capture_output=True, text=True, check=False
    )
    if result.returncode:
        sys.exit(f"{result.stdout}{result.stderr}The whole log is {objects}/ffbuild/config.log.")
    warnings = "\n".join(re.findall(r"WARNING: (The cudavf.*)", result.stdout))
    if "left out" in warnings:
        sys.exit(warnings)
    if warnings:
        print(warnings, flush=True)
    stamp.write_text(settings)


def run_make(objects: Path) -> None:
    """Shows its progress. FFmpeg's many warnings go to a log, which is shown only on failure."""
    command = ["make", f"-j{len(os.sched_getaffinity(0))}", "--no-print-directory"]
    log = objects / "make.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=objects, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        for count, line in enumerate(process.stdout or [], 1):
            progress = f"FFmpeg, step {count}: {' '.join(line.split())}"
            if sys.stdout.isatty():
                print(f"{progress[:79]}\033[K", end="\r", flush=True)
            elif count <= 10 or count % 50 == 0:
                print(progress, flush=True)
    if process.returncode:
        sys.exit(
            "\n".join([*log.read_text().splitlines()[-60:], f"FFmpeg did not build. The whole log is {log}."])
        )


def format_link_arguments(objects: Path) -> str:
    libraries = [objects / f"lib{name}/lib{name}.a" for name in LIBRARIES]
    needed = re.findall(r"^EXTRALIBS\S*=(.*)", (objects / "ffbuild/config.mak").read_text(), re.MULTILINE)
    return " ".join([*(f'"{word}"' for word in (*libraries, f"-L{objects.parent}")), *needed])


def copy_outputs(objects: Path, outputs: list[Path]) -> None:
    """Puts what was built where Meson expects it, if it is new."""
    for output in outputs:
        built = objects / (outputs[0].name if output.name == "ffmpeg-link-arguments" else output.name)
        if output.exists() and output.stat().st_mtime >= built.stat().st_mtime:
            continue
        output.unlink(missing_ok=True)  # it may be running
        if output.name == built.name:
            shutil.copy(built, output)
        else:
            output.write_text(format_link_arguments(objects))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, required=True)
    parser.add_argument("--tree", type=Path, help="where to assemble; without it, stock FFmpeg is built")
    parser.add_argument("--objects", type=Path, required=True)
    parser.add_argument("--components", choices=components.FLAGS, required=True)
    parser.add_argument("--outputs", type=Path, nargs="+", required=True)
    parser.add_argument("--zlib", type=Path, help="a static library to use in place of the system's")
    parser.add_argument("--without", nargs="*", default=[])
    parser.add_argument("--werror", action="store_true", help="for this project's sources, not FFmpeg's")
    parser.add_argument("--flags", nargs=argparse.REMAINDER, default=[])
    args = parser.parse_args()

    # configure and make cannot take a space in a path, so all that they get are relative.
    sources = os.path.relpath(args.sources, args.objects)
    flags = components.FLAGS[args.components] + args.flags
    if args.zlib:
        flags += [
            f"--extra-cflags=-I{sources}/zlib",
            f"--extra-ldflags=-L{os.path.relpath(args.zlib.parent, args.objects)}",
        ]
    if "--enable-cross-compile" in flags:
        os.environ.setdefault("PKG_CONFIG_LIBDIR", "")  # this machine's libraries are of no use
    search = [f"{sources}/nv-codec-headers", os.environ.get("PKG_CONFIG_PATH", "")]
    os.environ["PKG_CONFIG_PATH"] = os.pathsep.join(filter(None, search))
    if args.werror:
        os.environ["CUDAVF_WARNINGS"] = "-Wall -Wextra -Werror"
    if args.tree:
        assemble_tree(args.sources, args.tree, args.objects, args.without)
    headers_origin = (args.sources / "nv-codec-headers.origin").read_text()
    run_configure(args.tree or args.sources / "ffmpeg", args.objects, flags, headers_origin)
    run_make(args.objects)
    copy_outputs(args.objects, args.outputs)


if __name__ == "__main__":
    main()
