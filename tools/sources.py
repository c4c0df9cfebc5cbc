#!/usr/bin/env python3
"""Gets FFmpeg, nv-codec-headers and if asked zlib, as they were released, into a directory.

Each comes from a tree or tarball that the user names; else from its upstream release, checked by hash;
else from Debian's source package, through this machine's own apt mirror; else from conda-forge.
"""

import argparse
import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from dataclasses import dataclass
from pathlib import Path

DEBIAN_SUITES = ("sid", "testing", "stable")
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


@dataclass(frozen=True)
class Release:
    package: str
    branch: str  # the versions that will do, as a pattern
    url: str
    sha256: str
    conda_package: str = ""


def make_ffmpeg_release(version: str, sha256: str) -> Release:
    branch = re.escape(version.rpartition(".")[0])
    return Release("ffmpeg", rf"{branch}\b", f"https://ffmpeg.org/releases/ffmpeg-{version}.tar.xz", sha256)


FFMPEG = {
    "7.1": make_ffmpeg_release("7.1.5", "de668509caf9e35e3cd162473441fdb29538c6d96ed080292b3cf9e6fc5d558f"),
    "8.1": make_ffmpeg_release("8.1.2", "464beb5e7bf0c311e68b45ae2f04e9cc2af88851abb4082231742a74d97b524c"),
    "9.0": make_ffmpeg_release("9.0.2", "8c3850283eb25fa026482078a04051e0be17347b09ef81a0849bec15a96e002e"),
}


def make_headers_release(version: str, sha256: str) -> Release:
    releases = "https://github.com/FFmpeg/nv-codec-headers/releases/download"
    url = f"{releases}/n{version}/nv-codec-headers-{version}.tar.gz"
    branch = re.escape(version.rsplit(".", 2)[0])
    return Release("nv-codec-headers", rf"{branch}\b", url, sha256, f"ffnvcodec-headers={version}")


# NVENC needs driver 570 with 13.0, and driver 530 with 12.1.
HEADERS = {
    "13.0": make_headers_release(
        "13.0.19.0", "13da39edb3a40ed9713ae390ca89faa2f1202c9dda869ef306a8d4383e242bee"
    ),
    "12.1": make_headers_release(
        "12.1.14.0", "62b30ab37e4e9be0d0c5b37b8fee4b094e38e570984d56e1135a6b6c2c164c9f"
    ),
}

ZLIB = Release(
    "zlib",
    r"1\.[3-9]",
    "https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz",
    "9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23",
)


def print_message(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def download_from_upstream(release: Release, directory: Path) -> Path | None:
    print_message(f"Downloading {release.url}")
    try:
        with urllib.request.urlopen(release.url, timeout=20) as response:
            content = response.read()
    except OSError as error:
        print_message(f"  not reached: {error}")
        return None
    if (digest := hashlib.sha256(content).hexdigest()) != release.sha256:
        sys.exit(f"{release.url} has the SHA-256 {digest}, not {release.sha256}.")
    tarball = directory / Path(release.url).name
    tarball.write_bytes(content)
    return tarball


def read_command_output(*command: str, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=False).stdout


def download_from_debian(release: Release, directory: Path) -> Path | None:
    """Works with lists of its own, so it needs no root and leaves the system's apt alone."""
    if not shutil.which("apt-get"):
        return None
    mirrors = read_command_output(
        "apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"
    ).split()
    if not mirrors:
        return None
    print_message(f"Getting Debian's source of {release.package}")
    (directory / "lists/partial").mkdir(parents=True, exist_ok=True)
    private = [
        f"-oDir::Etc::SourceList={directory}/sources.list",
        "-oDir::Etc::SourceParts=/dev/null",
        f"-oDir::State::Lists={directory}/lists",
        f"-oDir::Cache={directory}",
        "-oAPT::Sandbox::User=root",  # the usual one cannot enter a private directory
        "-qq",
    ]
    for suite in DEBIAN_SUITES:
        (directory / "sources.list").write_text(
            f"deb-src [signed-by={DEBIAN_KEYRING}] {mirrors[0]} {suite} main\n"
        )
        read_command_output("apt-get", *private, "update")
        offered = read_command_output("apt-cache", *private, "showsrc", "--only-source", release.package)
        if versions := re.findall(rf"^Version: ((?:\d+:)?{release.branch}\S*)", offered, re.MULTILINE):
            requested = f"{release.package}={versions[-1]}"
            read_command_output(
                "apt-get", *private, "source", "--download-only", "--tar-only", requested, cwd=directory
            )
            return next(directory.glob(f"{release.package}_*.orig.tar.?z"), None)
    return None


def download_from_conda_forge(release: Release, directory: Path) -> Path | None:
    if not release.conda_package or not shutil.which("micromamba"):
        return None
    print_message(f"Getting {release.conda_package} from conda-forge")
    prefix = directory / "prefix"
    options = ("--quiet", "--yes", "--no-deps", "--always-copy", "--channel=conda-forge")
    read_command_output("micromamba", "create", *options, f"--prefix={prefix}", release.conda_package)
    return prefix if (prefix / "include").is_dir() else None


def download_release(release: Release, directory: Path) -> Path | None:
    return (
        download_from_upstream(release, directory)
        or download_from_debian(release, directory)
        or download_from_conda_forge(release, directory)
    )


def write_pkg_config_file(headers: Path) -> None:
    """The prefix is relative, because an absolute path could contain a space."""
    template = max(headers.rglob("ffnvcodec.pc*"), key=lambda path: len(str(path)))
    text = re.sub(r"^prefix=.*", "prefix=${pcfiledir}", template.read_text())
    (headers / "ffnvcodec.pc").write_text(text)


def obtain_source(release: Release, named: str, option: str, target: Path) -> None:
    """Leaves `target` alone if it already holds what is asked for."""
    stamp = target.with_suffix(".origin")
    origin = named or release.url
    if target.is_dir() and stamp.is_file() and stamp.read_text() == origin:
        return
    if named and not Path(named).exists():
        sys.exit(f"-D{option}={named}: there is no such file or directory.")

    with tempfile.TemporaryDirectory(dir=target.parent) as temporary_directory:
        directory = Path(temporary_directory)
        source = Path(named) if named else download_release(release, directory)
        if source is None:
            print_message(
                f"Cannot get {release.package}. Download {release.url} and name it with -D{option}=PATH."
            )
            sys.exit(1)
        tree = directory / "tree"
        if source.is_dir():
            shutil.copytree(source, tree, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            if (tree / "config.h").exists():  # a tree that was built in place cannot be built from outside
                subprocess.run(["make", "-s", "-C", tree, "distclean"], check=True)
        else:
            tree.mkdir()
            if subprocess.run(
                ["tar", "-xf", source, "-C", tree, "--strip-components=1"], check=False
            ).returncode:
                sys.exit(f"{source} is not a tarball of {release.package}.")
        shutil.rmtree(target, ignore_errors=True)
        tree.rename(target)
    stamp.write_text(origin)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--branch", choices=FFMPEG, required=True)
    parser.add_argument("--ffmpeg", default="")
    parser.add_argument("--headers", default="")
    parser.add_argument("--headers-version", choices=HEADERS, default="13.0")
    parser.add_argument("--zlib", help="an empty name asks for the release")
    args = parser.parse_args()
    directory = args.directory.resolve()
    directory.mkdir(parents=True, exist_ok=True)
    obtain_source(FFMPEG[args.branch], args.ffmpeg, "ffmpeg_source", directory / "ffmpeg")
    obtain_source(
        HEADERS[args.headers_version], args.headers, "headers_source", directory / "nv-codec-headers"
    )
    if args.zlib is not None:
        obtain_source(ZLIB, args.zlib, "zlib_source", directory / "zlib")
    write_pkg_config_file(directory / "nv-codec-headers")


if __name__ == "__main__":
    main()
