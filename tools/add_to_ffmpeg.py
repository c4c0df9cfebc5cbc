#!/usr/bin/env python3
"""Adds the filters to an FFmpeg source tree, brings them up to date there, or takes them out again.

Everything is worked out before the tree is touched, and only files that differ are written.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from fate_cases import parse_version
from series import MASTER, RELEASE_BRANCHES, Patch, get_series, list_variants
from source_files import HOME, ROOT, Files, collect_source_files, write_files

APPLIED = HOME / "applied"  # the patches that the tree has, so that a later run can take them out
MANIFEST = HOME / "files.txt"
TOOLCHAIN = ROOT / "libavfilter/toolchain"


def identify_branch(tree: Path) -> tuple[str, str]:
    """The branch whose series suits the tree, and the tree's version if that is untested."""
    supported = ", ".join(RELEASE_BRANCHES)
    if not (tree / "RELEASE").is_file() or not (tree / "libavfilter/allfilters.c").is_file():
        sys.exit(f"{tree} is not an FFmpeg source tree. Supported versions: {supported}.")
    release = (tree / "RELEASE").read_text().strip()
    oldest, *_, newest = RELEASE_BRANCHES
    if match := re.fullmatch(r"(\d+\.\d+)(?:\.\d+)?(\.git)?", release):
        branch, is_snapshot = match.groups()
        if branch in RELEASE_BRANCHES and not is_snapshot:
            return branch, ""
        if parse_version(branch) >= parse_version(oldest if is_snapshot else newest):
            return MASTER, release
    sys.exit(f"{tree} is FFmpeg {release}. Supported versions: {supported}, at any point release.")


@dataclass
class Outcome:
    applied: list[Patch] = field(default_factory=list)
    upstream: list[Patch] = field(default_factory=list)
    failed: list[Patch] = field(default_factory=list)

    def print_omissions(self) -> None:
        for patch in self.upstream:
            print(f"Skipped {patch.name}: FFmpeg already has it.")
        for patch in self.failed:
            print(f"Left out {patch.name}, which does not apply. The risk: {patch.get_field('Risk')[0]}")


def apply_series(branch: str, patches: list[Patch], directory: Path, tree: Path) -> Outcome:
    """Applies the first variant of each patch that fits `directory`, which is a copy of `tree`."""
    outcome = Outcome()
    variants = list_variants(branch)
    patches = [patch for patch in patches if patch.is_relevant(directory)]
    upstream = {patch.name for patch in patches if patch.is_upstream(directory)}
    for patch in patches:
        candidates = (variant for variant in variants[patch.name] if not variant.is_ambiguous(directory))
        if any(other.name in patch.get_field("Needs") for other in outcome.failed):
            outcome.failed.append(patch)
        elif patch.name in upstream:
            outcome.upstream.append(patch)
        elif applied := next((variant for variant in candidates if variant.apply(directory)), None):
            outcome.applied.append(applied)
        elif patch.apply(directory, "--reverse", "--dry-run"):
            outcome.upstream.append(patch)
        elif patch.is_needed:
            sys.exit(f"The filters need {patch.name}, which does not apply to {tree}. Nothing was changed.")
        else:
            outcome.failed.append(patch)
    return outcome


def list_applied_patches(tree: Path) -> list[Patch]:
    return [Patch(path) for path in sorted((tree / APPLIED).glob("*.patch"))]


def patch_files(tree: Path, branch: str, patches: list[Patch]) -> tuple[Files, Outcome]:
    """Returns the files with these patches in place of the earlier ones."""
    earlier = list_applied_patches(tree)
    touched = {name for patch in patches + earlier for name in patch.list_files() if (tree / name).is_file()}
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        write_files(directory, {name: (tree / name).read_bytes() for name in touched})
        for patch in reversed(earlier):
            if not patch.apply(directory, "--reverse"):
                sys.exit(f"The lines of {patch.path.name} have been edited in {tree}. Nothing was changed.")
        outcome = apply_series(branch, patches, directory, tree)
        records = {
            APPLIED / f"{index:02}-{patch.path.name}": patch.path.read_bytes()
            for index, patch in enumerate(outcome.applied)
        }
        return records | {name: (directory / name).read_bytes() for name in touched}, outcome


def add_filters(tree: Path, excluded: Iterable[str] = ()) -> None:
    branch, untested = identify_branch(tree)
    if untested:
        print(f"FFmpeg {untested} is not a tested release. Using the series for {branch}.", flush=True)
    patched, outcome = patch_files(tree, branch, get_series(branch, excluded))
    files = collect_source_files(branch, untested) | patched
    source_names = sorted(name for name in files if HOME in name.parents)
    before = (tree / MANIFEST).read_text().splitlines() if (tree / MANIFEST).exists() else []
    write_files(tree, files | {MANIFEST: "".join(f"{name}\n" for name in source_names).encode()})
    for name in set(map(Path, before)) - set(source_names):
        (tree / name).unlink(missing_ok=True)
    outcome.print_omissions()


def remove_filters(tree: Path) -> None:
    if not (tree / MANIFEST).is_file():
        sys.exit(f"./run add has not put the filters into {tree}. Nothing was changed.")
    write_files(tree, patch_files(tree, MASTER, [])[0])
    shutil.rmtree(tree / HOME)


def list_missing_tools() -> list[str]:
    """What to do about each. These are the tools of a plain ./configure, which has the last word."""

    def shell(command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, shell=True, cwd=TOOLCHAIN, capture_output=True, text=True, check=False)

    probes = {
        "headers": "pkg-config --atleast-version=11.1 ffnvcodec",
        "compiler": "g++ -std=gnu++23 -fsyntax-only probe.cpp",
        "kernels": "clang --version",
    }
    missing = (name for name, probe in probes.items() if shell(probe).returncode)
    return [shell(f". ./advice.sh && cudavf_advice {name}").stdout.strip() for name in missing]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run add", description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument(
        "--without", action="append", default=[], metavar="PATCH", help="such as 0011-fast-transfers"
    )
    parser.add_argument("--remove", action="store_true", help="give the tree back as it was")
    args = parser.parse_args()
    try:
        if args.remove:
            remove_filters(args.tree.resolve())
            print(f"{args.tree} no longer has the filters.")
            return
        add_filters(args.tree.resolve(), args.without)
    except OSError as error:
        sys.exit(f"Cannot change {args.tree}: {error}")
    print(f"{args.tree} has the source of the filters.")
    if advice := list_missing_tools():
        print("A plain ./configure would leave them out, though.", *advice, sep="\n")
    else:
        print("Now run ./configure && make there.")


if __name__ == "__main__":
    main()
