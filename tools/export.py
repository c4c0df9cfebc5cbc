#!/usr/bin/env python3
"""Writes the filters as a plain series for patch -p1 or quilt."""

import argparse
import difflib
import sys
from pathlib import Path

from add_to_ffmpeg import identify_branch, patch_files
from series import Patch, get_series
from source_files import Files, collect_source_files, write_files
from sources import FFMPEG

PREFIX = "cudavf-"  # keeps the names apart from a packager's own


def format_new_files(branch: str, untested: str) -> bytes:
    lines = ["Add the source of the filters, in libavfilter/cudavf\n\n"]
    for name, content in sorted(collect_source_files(branch, untested).items()):
        lines += difflib.unified_diff(
            [], content.decode().splitlines(keepends=True), "/dev/null", f"b/{name}"
        )
    return "".join(lines).encode()


def list_exported_files(branch: str, untested: str, selected: list[Patch]) -> Files:
    """The names sort in the order of the series, with what the filters need before the fixes."""
    patches = {"1-needed-0000-add-the-sources.patch": format_new_files(branch, untested)} | {
        f"{'1-needed' if patch.is_needed else '2-fix'}-{patch.path.name}": patch.path.read_bytes()
        for patch in selected
    }
    files = {Path(PREFIX + name): content for name, content in patches.items()}
    return files | {Path(f"{PREFIX}series"): "".join(f"{name}\n" for name in files).encode()}


def select_patches(target: str, excluded: list[str]) -> tuple[str, str, list[Patch]]:
    """Returns the result of identify_branch(), and the series. `target` is a tree or a key of FFMPEG."""
    if target in FFMPEG:
        return target, "", [patch for patch in get_series(target, excluded) if not patch.get_field("Only")]
    if not Path(target).is_dir():
        sys.exit(
            f"{target} is neither the directory of an FFmpeg source tree nor one of {', '.join(FFMPEG)}."
        )
    branch, untested = identify_branch(Path(target))
    _, outcome = patch_files(Path(target), branch, get_series(branch, excluded))
    outcome.print_omissions()
    return branch, untested, outcome.applied


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run export", description=__doc__)
    parser.add_argument("target", metavar="TREE", help=f"FFmpeg's source, or one of {', '.join(FFMPEG)}")
    parser.add_argument("directory", type=Path)
    parser.add_argument(
        "--without", action="append", default=[], metavar="PATCH", help="such as 0011-fast-transfers"
    )
    args = parser.parse_args()
    files = list_exported_files(*select_patches(args.target, args.without))
    try:
        write_files(args.directory, files)
        for path in args.directory.glob(f"{PREFIX}[12]-*.patch"):
            if Path(path.name) not in files:  # of an earlier export
                path.unlink()
    except OSError as error:
        sys.exit(f"Cannot write to {args.directory}: {error}")
    target = Path(FFMPEG[args.target].url).name if args.target in FFMPEG else args.target
    print(f"Wrote {len(files) - 1} patches for {target}. {args.directory / PREFIX}series lists them.")


if __name__ == "__main__":
    main()
