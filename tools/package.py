#!/usr/bin/env python3
"""Packs a finished build's programs with their libraries, their licenses and the manual."""

import argparse
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from source_files import ROOT

PROGRAMS = ("ffmpeg", "ffprobe")
# These belong to the C runtime of the machine where the archive runs.
SYSTEM_LIBRARIES = r"(libc|libm|libdl|libpthread|librt)\.so\.\d+"


def run_command(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def has_shared_libraries(build: Path) -> bool:
    return "\nCONFIG_SHARED=yes" in (build / "ffmpeg-objects/ffbuild/config.mak").read_text()


def copy_development_files(build: Path, directory: Path) -> None:
    """FFmpeg's shared libraries, its headers, and pkg-config files that work in any directory."""
    paths = [f"LIBDIR={directory}/lib", f"SHLIBDIR={directory}/lib", f"INCDIR={directory}/include"]
    paths += [f"PKGCONFIGDIR={directory}/lib/pkgconfig"]
    run_command("make", "-C", build / "ffmpeg-objects", "install-libs-yes", "install-headers", *paths)
    for path in directory.glob("lib/*.a"):
        path.unlink()
    for path in directory.glob("lib/pkgconfig/*.pc"):
        variables = "prefix=${pcfiledir}/../..\nlibdir=${prefix}/lib\nincludedir=${prefix}/include\n\n"
        fields = re.findall(r"^(?!Libs.private)[A-Z].*\n", path.read_text(), re.MULTILINE)
        path.write_text(variables + re.sub(r" -Wl,-rpath\S+", "", "".join(fields)))


def bundle_libraries(directory: Path) -> None:
    """Copies the libraries that the programs load, each with the copyright file of its Debian package."""
    library_directory = directory / "lib"
    library_directory.mkdir(exist_ok=True)
    programs = [directory / name for name in PROGRAMS]
    loaded = run_command("env", f"LD_LIBRARY_PATH={library_directory}", "ldd", *programs)
    for name, path in set(re.findall(r"(\S+) => (/.*) \(", loaded)):
        if not re.fullmatch(SYSTEM_LIBRARIES, name) and not (library_directory / name).exists():
            shutil.copy(path, library_directory / name)
            package = run_command("dpkg", "--search", f"*/{Path(path).resolve().name}").partition(":")[0]
            shutil.copy(f"/usr/share/doc/{package}/copyright", directory / f"licenses/{package}.txt")
    libraries = (path for path in library_directory.glob("*.so*") if not path.is_symlink())
    run_command("patchelf", "--set-rpath", "$ORIGIN", *libraries)
    run_command("patchelf", "--set-rpath", "$ORIGIN/lib", *programs)


def copy_files(build: Path, platform: str, directory: Path) -> None:
    tree = build / "ffmpeg-tree"
    suffix = ".exe" if platform == "windows" else ""
    licenses = {
        "FFmpeg.md": tree / "LICENSE.md",
        "zlib.txt": build / "sources/zlib/LICENSE",
        **{path.name: path for path in tree.glob("COPYING.*")},
    }
    files = {
        **{program + suffix: build / (program + suffix) for program in PROGRAMS},
        **{page: ROOT / page for page in ("README.md", "CHANGELOG.md", "LICENSE")},
        **{f"examples/{path.name}": path for path in (ROOT / "examples").glob("*.*")},
        **{f"licenses/{title}": path for title, path in licenses.items()},
    }
    shutil.copytree(ROOT / "docs", directory / "docs", ignore=shutil.ignore_patterns("draw"))
    for name, source in files.items():
        (directory / name).parent.mkdir(exist_ok=True)
        shutil.copy(source, directory / name)
    if platform == "linux":
        if has_shared_libraries(build):
            copy_development_files(build, directory)
        bundle_libraries(directory)


def write_archive(build: Path, platform: str) -> str:
    release = (build / "ffmpeg-tree/RELEASE").read_text().strip()
    name = f"ffmpeg-{release}-cudavf-{platform}{'-shared' * has_shared_libraries(build)}"
    kind = "zip" if platform == "windows" else "xztar"
    with tempfile.TemporaryDirectory() as temporary_directory:
        copy_files(build, platform, Path(temporary_directory, name))
        return shutil.make_archive(
            str(build / name), kind, temporary_directory, name, owner="root", group="root"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("platform")
    print("Wrote", write_archive(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
