"""The files that this project puts into an FFmpeg tree, and writing files into one."""

import os
from pathlib import Path

import fate_cases
import filter_list

ROOT = Path(__file__).resolve().parent.parent
HOME = Path("libavfilter/cudavf")  # of our files, in FFmpeg's tree

Files = dict[Path, bytes]


def collect_source_files(branch: str, untested: str = "") -> Files:
    destinations = {"libavfilter": HOME, "fftools": HOME / "fftools", "kernels": HOME / "kernels"}
    files = {
        destination / path.relative_to(ROOT / directory): path.read_bytes()
        for directory, destination in destinations.items()
        for path in (ROOT / directory).rglob("*")
        if path.is_file()
    }
    files[HOME / "ptx/ptx.mak"] = (ROOT / "ptx/ptx.mak").read_bytes()
    made = {
        "fate": fate_cases.generate_fate_files(branch, HOME / "fate"),
        "generated": filter_list.generate_files("AVFilter" if branch == "7.1" else "FFFilter", untested),
    }
    return files | {
        HOME / directory / name: content for directory in made for name, content in made[directory].items()
    }


def write_files(tree: Path, files: Files) -> None:
    """Writes under temporary names first, so a full disk or a locked directory changes nothing."""
    changed = {
        tree / name: data
        for name, data in files.items()
        if not (tree / name).is_file() or (tree / name).read_bytes() != data
    }
    drafts = {path: path.with_name(path.name + ".cudavf") for path in changed}
    new_directories = sorted(
        {directory for path in changed for directory in path.parents if not directory.exists()}
    )
    try:
        for directory in new_directories:
            directory.mkdir()
        for path, draft in drafts.items():
            draft.write_bytes(changed[path])
            if path.exists():
                draft.chmod(path.stat().st_mode)
    except OSError:
        for draft in filter(os.path.isfile, drafts.values()):
            draft.unlink()
        for directory in filter(os.path.isdir, reversed(new_directories)):
            directory.rmdir()
        raise
    for path, draft in drafts.items():
        draft.replace(path)
