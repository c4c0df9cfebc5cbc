"""The archives of ./run package, each unpacked and run: for Windows under Wine, and for Arm under qemu."""

import os
import re
import shlex
import shutil
import sys

import pytest

from builds import (
    BUILD,
    HOME,
    PYTEST,
    ROOT,
    SAME_SOURCES,
    WITH_DRIVER,
    make_job,
    run_command,
    run_suites,
    set_up_build,
)
from decoding import add_clean_aperture
from emulators import TRIPLETS, start_emulator

WINDOWS_LIBRARIES = "advapi32|bcrypt|gdi32|kernel32|msvcrt|ole32|oleaut32|psapi|shell32|shlwapi|user32|ws2_32"
SYSTEM_LIBRARIES = rf"(?i)lib[cm]\.so\.6|ld-linux.*|({WINDOWS_LIBRARIES})\.dll"


def unpack_archive(platform, tmp_path, *options):
    """Returns the build, and the programs in its archive. They have the lean components, to save time."""
    options = ("-Dcomponents=lean", *SAME_SOURCES, *options)
    run_command(ROOT / "run", "package", platform, *options, CUDAVF_BUILD=HOME / "package")
    build = HOME / f"package-{platform}"
    (archive,) = build.glob(f"ffmpeg-*-cudavf-{platform}*")
    shutil.unpack_archive(archive, tmp_path / "any directory")
    (directory,) = (tmp_path / "any directory").iterdir()
    for name in ("LICENSE", "licenses/zlib.txt", "docs/filters.md"):
        assert (directory / name).is_file(), f"{archive} has no {name}."
    programs = [directory / (name + ".exe" * (platform == "windows")) for name in ("ffmpeg", "ffprobe")]
    libraries = list(directory.glob("lib/*.so*"))
    objdump = f"{TRIPLETS[platform]}-objdump" if platform in TRIPLETS else "objdump"
    headers = run_command(objdump, "-p", *programs, *libraries)
    needed = set(re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)) - {path.name for path in libraries}
    assert needed and all(re.fullmatch(SYSTEM_LIBRARIES, name) for name in needed), (
        f"{archive} needs {needed}."
    )
    assert set(re.findall(r"R(?:UN)?PATH +(\S+)", headers)) <= {"$ORIGIN", "$ORIGIN/lib"}
    files = (path for path in directory.rglob("*") if path.is_file())
    assert [path for path in files if bytes(HOME) in path.read_bytes()] == []
    return build, *programs


def check_programs(launcher, ffmpeg, ffprobe, **variables):
    command = shlex.join([launcher, str(ffmpeg)])
    run_command(WITH_DRIVER, *PYTEST, ROOT / "tests/fate", CUDAVF_FFMPEG_COMMAND=command, **variables)
    chain = "format=nv12,hwupload_cuda,pad_cuda=96:96:fit=contain:format=rgb24,hwdownload,format=rgb24"
    source = ("-f", "lavfi", "-i", "testsrc2", "-frames:v", "1")
    run_command(
        WITH_DRIVER, launcher, ffmpeg, *source, "-vf", chain, "one.png", cwd=ffmpeg.parent, **variables
    )
    found = run_command(launcher, ffprobe, "one.png", cwd=ffmpeg.parent, **variables)
    assert re.search(r"Video: png.* 96x96", found), f"ffprobe finds this:\n{found}"


@pytest.mark.job("linux")
def test_native(tmp_path):
    _, ffmpeg, ffprobe = unpack_archive("linux", tmp_path, "-Dshared_libraries=false")
    check_programs("env", ffmpeg, ffprobe)
    for name in ("libass", "libdav1d"):
        assert list(ffmpeg.parent.glob(f"licenses/{name}*"))
        assert f"=> {ffmpeg.parent}/lib/{name}.so" in run_command("ldd", ffmpeg)
    run_suites(BUILD, "recipes", CUDAVF_FFMPEG=ffmpeg)


PYAV_PROGRAM = """
import sys
from cuda_frames import read_cuda_frames

for frame in read_cuda_frames(sys.argv[1], sys.argv[2], {"primary_ctx": "0"}):
    assert frame.format.name == "cuda" and frame.planes[0].buffer_ptr
    print(frame.to_ndarray(format="rgb24").tobytes().hex(), end="")
"""


@pytest.mark.job("pyav")
def test_pyav(tmp_path):
    """The example gives what the ffmpeg CLI gives, from files that the mock decoder leaves to the CPU."""
    run_command(sys.executable, "-m", "venv", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    variables = {"CUDAVF_BUILD": HOME / "package", "VIRTUAL_ENV": tmp_path / "venv"}
    run_command(ROOT / "run", "pyav", "-Dcomponents=lean", *SAME_SOURCES, **variables)
    run_command(python, "-m", "pip", "install", "numpy")
    run_command("ninja", "-C", BUILD, "meson-test-prereq")
    options = "64:64:fit=contain:transpose=auto:format=rgb24"
    ffmpeg = (WITH_DRIVER, tmp_path / "venv/lib/cudavf/ffmpeg", "-v", "error", "-y")
    for clip in ("hdr.hevc", "sdr.hevc", "depths.h264", "plain.h264"):
        path, expected = tmp_path / "clip.mp4", tmp_path / "expected.rgb"
        run_command(*ffmpeg, "-display_rotation", "90", "-i", BUILD / "tests/cli" / clip, "-c", "copy", path)
        if clip == "plain.h264":
            add_clean_aperture(path, 120, 62, 4, -2)
        output = ("-vf", f"pad_cuda={options}", "-fps_mode", "passthrough", expected)
        run_command(*ffmpeg, "-noautorotate", "-i", path, *output)
        printed = run_command(WITH_DRIVER, python, "-c", PYAV_PROGRAM, path, options, cwd=ROOT / "examples")
        assert bytes.fromhex(printed.splitlines()[-1]) == expected.read_bytes() != b""


@pytest.mark.job("windows-compile")
def test_windows_compiles():
    """The part of the job `windows` that needs no emulator. MinGW-w64 is also the oldest compiler, GCC 12."""
    cross_file = ("--cross-file", ROOT / "tools/cross/windows.ini")
    build = set_up_build("windows-compile", *SAME_SOURCES, *cross_file, "-Down_zlib=false")
    run_command("ninja", "-C", build, "ffmpeg-link-arguments")
    run_command("make", "-f", "tools/lint.mak", "windows", f"BUILD={os.path.relpath(BUILD, ROOT)}", cwd=ROOT)
    assert (build / "ffmpeg.exe").is_file()


@pytest.mark.parametrize("platform", [make_job(name, name) for name in TRIPLETS])
def test_emulated(platform, tmp_path):
    build, *programs = unpack_archive(platform, tmp_path)
    run_command("ninja", "-C", build, "cross-tests")
    with start_emulator(platform, build / "tests/mock_cuda") as (launcher, variables):
        check_programs(launcher, *programs, **variables)
        output = run_command(launcher, build / f"tests/cross/transfer{programs[0].suffix}", **variables)
    assert "SKIPPED" not in output, output
