"""The patches to FFmpeg's own files: which a branch gets, and applying them."""

import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

DIRECTORY = Path(__file__).resolve().parent.parent / "patches"
MASTER = "master"

# The directories of patches/fixes that a branch takes its patches from, the most specific first.
BRANCHES = {
    "7.1": ("7.1",),
    "8.1": ("8.1",),
    "9.0": ("9.0",),
    "9.1": ("9.1", "9.0"),
    MASTER: (MASTER, "9.1", "9.0"),
}
RELEASE_BRANCHES = [branch for branch in BRANCHES if branch != MASTER]


@dataclass(frozen=True)
class Patch:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def is_needed(self) -> bool:
        """The others are fixes to FFmpeg, which the filters run without."""
        return self.path.parent.name == "needed"

    def get_field(self, name: str) -> list[str]:
        return re.findall(rf"^{name}: (.*)", self.path.read_text(), re.MULTILINE)

    def has_marker(self, field_name: str, tree: Path) -> bool:
        """The field names a file of `tree`, and text to look for in it."""
        markers = (marker.split(maxsplit=1) for marker in self.get_field(field_name))
        return any((tree / name).is_file() and text in (tree / name).read_text() for name, text in markers)

    def is_upstream(self, tree: Path) -> bool:
        """Whether FFmpeg has made an equivalent change."""
        return self.has_marker("Upstream", tree)

    def is_relevant(self, tree: Path) -> bool:
        """Whether `tree` has the code that the patch is for."""
        return not self.get_field("Only") or self.has_marker("Only", tree)

    def list_files(self) -> set[Path]:
        return set(map(Path, re.findall(r"^\+\+\+ b/(\S+)", self.path.read_text(), re.MULTILINE)))

    def is_ambiguous(self, tree: Path) -> bool:
        """Whether a hunk matches its file twice. patch(1) would take the match nearest to the line number."""
        diffs = re.findall(r"^\+\+\+ b/(\S+)\n(.*?)(?=^--- a/|\Z)", self.path.read_text(), re.S | re.M)
        return any(
            (tree / name).read_text().count(re.sub(r"\n\+.*|(?<=\n)[ -]", "", f"\n{hunk}")) > 1
            for name, diff in diffs
            if (tree / name).is_file()
            for hunk in re.split(r"^@@.*\n", diff, flags=re.M)[1:]
        )

    def apply(self, directory: Path, *flags: str) -> bool:
        """All of it or nothing."""
        command = ["patch", "-p1", "--force", "--fuzz=0", "--no-backup-if-mismatch", "-i", str(self.path)]
        return all(
            subprocess.run(
                [*command, *flags, *trial], cwd=directory, capture_output=True, check=False
            ).returncode
            == 0
            for trial in (["--dry-run"], [])
        )


def list_variants(branch: str) -> dict[str, list[Patch]]:
    """The variants of each patch by its name, in the order in which to try them."""
    directories = ("needed", *(f"fixes/{name}" for name in BRANCHES[branch]), "fixes", "fixes/backports")
    variants: dict[str, list[Patch]] = {}
    for directory in directories:
        for path in (DIRECTORY / directory).glob("*.patch"):
            variants.setdefault(path.stem, []).append(Patch(path))
    return variants


def get_series(branch: str, excluded: Iterable[str] = ()) -> list[Patch]:
    """The first variant of what the filters need, and then of the fixes.

    A variant without a diff says that the branch needs none. A patch is excluded with one that it needs.
    """
    patches = {name: variants[0] for name, variants in list_variants(branch).items()}
    for name in excluded:
        if not patches.pop(name, None):
            sys.exit(f"There is no patch {name}. The series has: {', '.join(sorted(patches))}.")
    while unmet := [
        name for name, patch in patches.items() if not set(patch.get_field("Needs")) <= set(patches)
    ]:
        del patches[unmet[0]]
    kept = (patch for patch in patches.values() if patch.list_files())
    return sorted(kept, key=lambda patch: (not patch.is_needed, patch.name))
