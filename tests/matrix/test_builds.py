"""The kinds of build that users make."""

import os
import re
import shutil

import pytest

import components
from builds import (
    CUDA,
    MAKE,
    ROOT,
    SAME_SOURCES,
    SOURCES,
    WITH_DRIVER,
    run_command,
    set_up_build,
)
from every_filter import find_crashing_filters
from filter_list import FILTERS, PARTS


def copy_tree(tmp_path, *options):
    tree = shutil.copytree(SOURCES / "ffmpeg", tmp_path / "ffmpeg", symlinks=True)
    run_command(ROOT / "run", "add", tree, *options)
    return tree


def configure_and_make(tree, *flags, headers=SOURCES / "nv-codec-headers", advice=""):
    """Gives the filters that were built. configure must give the advice, or else no warning."""
    output = run_command("./configure", "--optflags=-O0", *flags, cwd=tree, PKG_CONFIG_PATH=headers)
    warnings = "\n".join(re.findall(r"WARNING: The cudavf.*", output))
    assert advice in warnings and bool(advice) == bool(warnings), f"configure warns: {warnings}"
    run_command(*MAKE, cwd=tree)
    listed = (tree / "libavfilter/filter_list.c").read_text()
    return [name for name in FILTERS if f"&ff_vf_{name}," in listed]


def assert_no_new_dependency(binary):
    needed = re.findall(r"NEEDED.*\[(.*)\]", run_command("readelf", "--dynamic", binary))
    assert needed and not [name for name in needed if re.search(r"c\+\+|cuda|npp", name)], (
        f"{binary} needs {needed}"
    )


def get_library_path(tree):
    return ":".join(filter(None, [*map(str, tree.glob("lib*")), os.environ.get("LD_LIBRARY_PATH")]))


def run_fate(tree, target):
    return run_command(
        WITH_DRIVER, "make", *MAKE[2:], target, cwd=tree, LD_LIBRARY_PATH=get_library_path(tree)
    )


@pytest.mark.job("shared")
def test_shared(tmp_path):
    """Without the optional patch, and through FFmpeg's own FATE."""
    tree = copy_tree(tmp_path, "--without", "0011-fast-transfers")
    flags = (*components.FLAGS["minimal"], *CUDA, "--enable-shared")
    assert configure_and_make(tree, *flags) == FILTERS, "Some filters were left out."
    assert_no_new_dependency(tree / "libavfilter/libavfilter.so")
    fate = run_fate(tree, "fate-cudavf")
    assert re.search(r"TEST\s+cudavf-pad-nv12", fate), f"FATE did not run our cases:\n{fate}"


@pytest.mark.job("upstream")
def test_upstream(tmp_path):
    """All of FFmpeg with every patch, through the part of its FATE that needs no samples."""
    tree = copy_tree(tmp_path)
    flags = ("--disable-asm", "--disable-debug", "--disable-doc", "--enable-shared", components.QUICK)
    assert configure_and_make(tree, *flags) == FILTERS, "Some filters were left out."
    fate = run_fate(tree, "fate")
    assert re.search(r"TEST\s+filter-crop_scale\n", fate), f"FATE did not run FFmpeg's cases:\n{fate}"
    assert find_crashing_filters(tree / "ffmpeg", LD_LIBRARY_PATH=get_library_path(tree)) == []


# Only libavfilter, linked so that a missing object is an error.
LIBRARY_ALONE = (
    *("--disable-all", "--disable-x86asm", "--disable-debug", "--enable-avfilter", "--enable-shared"),
    "--extra-ldsoflags=-Wl,--no-undefined",
)


def find_dependencies(name):
    needs = (need for part in PARTS if part.name == name for need in part.needs)
    return {name}.union(*map(find_dependencies, needs))


@pytest.mark.job("alone")
def test_alone(tmp_path):
    tree = copy_tree(tmp_path)
    for name in (*FILTERS, "hwupload_cuda"):
        built = configure_and_make(
            tree,
            *LIBRARY_ALONE,
            f"--enable-filter={name}",
            advice="" if name in FILTERS else "--enable-filter",
        )
        assert built == sorted(find_dependencies(name) & set(FILTERS)), (
            f"Asked for {name} alone, and got {built}."
        )


@pytest.mark.job("without-cuda")
def test_without_cuda(tmp_path):
    flags = (*LIBRARY_ALONE, "--enable-filter=*_cuda,hwdownload", "--pkg-config=false")
    assert not configure_and_make(copy_tree(tmp_path), *flags, headers="", advice="nv-codec-headers"), (
        "Filters were built with no headers."
    )


@pytest.mark.job("without-c++")
def test_without_cxx(tmp_path):
    """With a compiler that says it is MSVC. FFmpeg's own CUDA filters must stay."""
    tree = copy_tree(tmp_path)
    flags = (*components.FLAGS["minimal"], *CUDA, "--cxx=g++ -D_MSC_VER")
    built = configure_and_make(tree, *flags, advice="C++23")
    assert built == ["overlay_cuda", "pad_cuda"] and not list(tree.glob("libavfilter/cudavf/**/*.o")), (
        f"{built} were built."
    )
    assert "autocrop" not in run_command(tree / "ffmpeg", "-h", "filter=pad_cuda"), "pad_cuda is ours."
    meson = set_up_build("without-c++", *SAME_SOURCES, "-Dconfigure_flags=--cxx=false")
    output = run_command("sh", "-c", '! ninja -C "$0" ffmpeg', meson)
    assert "C++23" in output, f"Meson's build fails without saying why:\n{output}"
    upload = ("-f", "lavfi", "-i", "testsrc2=d=0.1", "-vf", "hwupload_cuda,hwdownload,format=yuv420p")
    run_command(WITH_DRIVER, tree / "ffmpeg", *upload, "-f", "null", "-")


@pytest.mark.job("installed")
def test_installed(tmp_path):
    """The last commit, by way of a clone and a `meson dist` archive, both gone before anything is run.

    Their directory has a space in its name, and `run` is called through a link.
    """
    work, prefix = tmp_path / "my work", tmp_path / "prefix"
    run_command("git", "clone", "-q", ROOT.as_uri(), work / "clone")
    run_command("meson", "setup", work / "dist", work / "clone", *SAME_SOURCES)
    run_command("meson", "dist", "-C", work / "dist", "--no-tests")
    shutil.unpack_archive(next(work.glob("dist/meson-dist/*.tar.xz")), work / "archive")
    source = next(work.glob("archive/*"))
    (work / "link").symlink_to(source / "run")
    run_command(
        work / "link",
        "install",
        prefix,
        "-Dcomponents=lean",
        *SAME_SOURCES,
        CUDAVF_BUILD=work / "build",
        CUDAVF_PTX="",
    )
    shutil.copy(source / "examples/transcode.cpp", tmp_path)
    shutil.rmtree(work)

    ffmpeg = (prefix / "bin/ffmpeg", "-v", "error", "-cpuflags", "0")
    assert "Lesser General Public" in run_command(*ffmpeg, "-L"), "The installed ffmpeg is not LGPL."
    assert_no_new_dependency(ffmpeg[0])
    assert not list(prefix.rglob("libcuda*")), "The mock driver was installed."

    def checksums(video, chain):
        lines = run_command(WITH_DRIVER, *ffmpeg, "-i", video, "-vf", chain, "-f", "framecrc", "-")
        return re.findall(r"0x\w{8}", lines)

    clip, copy = tmp_path / "clip.nut", tmp_path / "copy.nut"
    run_command(*ffmpeg, "-f", "lavfi", "-i", "testsrc2=s=320x180:d=0.4", "-c:v", "rawvideo", clip)
    job, expected = "sobel_cuda,pad_cuda=320:240:-1:-1", checksums(clip, "sobel,pad=320:240:-1:-1")
    assert len(expected) == 10, "The CPU filters gave no frames."
    assert checksums(clip, f"hwupload_cuda,{job},hwdownload,format=yuv420p") == expected, (
        "The main job differs."
    )

    packages = ("pkg-config", "--static", "--cflags", "--libs", "libavfilter", "libavformat")
    flags = run_command(*packages, PKG_CONFIG_PATH=prefix / "lib/pkgconfig").split()
    run_command("c++", "-std=c++23", "transcode.cpp", *flags, "-o", "transcode", cwd=tmp_path)
    lossless = "Encoding with rawvideo" in run_command(WITH_DRIVER, tmp_path / "transcode", clip, copy, job)
    transcoded = checksums(copy, "null")
    assert transcoded == expected if lossless else len(transcoded) == len(expected), (
        "The example's output differs."
    )
    size = run_command(
        prefix / "bin/ffprobe", "-v", "error", "-show_entries", "stream=width,height", "-of", "csv=p=0", copy
    )
    assert size.strip() == "320,240", f"ffprobe finds the example's output to be {size}"
