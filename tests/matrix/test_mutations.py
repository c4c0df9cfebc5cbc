"""Shows that the tests can fail, by putting faults into the product."""

import shutil

import pytest

from add_to_ffmpeg import list_applied_patches
from builds import (
    BUILD,
    PYTEST,
    ROOT,
    SAME_SOURCES,
    SOURCES,
    WITH_DRIVER,
    run_command,
    set_up_branch,
    set_up_build,
    try_command,
)

# Every other patch builds on this one.
FIRST_PATCH = "0001-build-the-filters"

# A file, what to change in it, and the one test that must notice.
MUTATIONS = (
    ("kernels/scale/resample_tile.h", "sync_threads();", "", "Property.Scale"),
    ("kernels/transpose/transpose.h", "sync_threads();", "", "Property.Rotate"),
    ("kernels/convert/dst_writer.h", "sync_warp();", "", "Convert.EveryPairOfFormats"),
    ("kernels/common/reduce.h", "lanes > 0", "lanes > 1", "Kernel.ReducesOverEveryThreadOfABlock"),
)


def run_unit_test(build, name, *launcher, **environment):
    """Returns whether it passed. It is an error if there is no such test."""
    command = (*launcher, build / "tests/unit/unit", f"--gtest_filter={name}")
    result = try_command(*command, **environment)
    assert f"[ RUN      ] {name}\n" in result.stdout, f"There is no unit test {name}."
    return result.returncode == 0


def run_python_test(build, node):
    """Returns whether it passed. It is an error if there is no such test."""
    status = try_command(WITH_DRIVER, *PYTEST, ROOT / node, CUDAVF_BUILD=build).returncode
    assert status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED), f"There is no test {node}."
    return status == pytest.ExitCode.OK


@pytest.mark.job("mutants")
def test_mutants(tmp_path):
    shutil.copytree(ROOT / "kernels", tmp_path / "kernels")
    for name, before, after, _ in MUTATIONS:
        text = (tmp_path / name).read_text()
        assert before in text
        (tmp_path / name).write_text(text.replace(before, after, 1))
    flags = [
        "-std=c++23",
        "-O1",
        "-ffp-contract=off",
        "-shared",
        "-fPIC",
        "-Wl,-z,nodelete",
        "-fvisibility=hidden",
    ]
    flags += [
        f"-I{path}"
        for path in (tmp_path, ROOT, ROOT / "tests/mock_cuda", SOURCES / "nv-codec-headers/include")
    ]
    flags += [
        f"-idirafter{BUILD / name}"
        for name in ("ffmpeg-tree/libavfilter/cudavf", "ffmpeg-tree", "ffmpeg-objects")
    ]
    run_command("c++", *flags, *ROOT.glob("tests/mock_cuda/*.cpp"), "-o", tmp_path / "libcuda.so.1")
    run_command("ninja", "-C", BUILD, "meson-test-prereq")

    def run_with_driver(test, directory):
        return run_unit_test(BUILD, test, LD_LIBRARY_PATH=directory, CUDAVF_MOCK_DRIVER=1)

    assert run_with_driver("Property.Pad", tmp_path), "The mutated driver fails where it has no mutation."
    for *_, test in MUTATIONS:
        assert run_with_driver(test, BUILD / "tests/mock_cuda")
        assert not run_with_driver(test, tmp_path)


def run_patch_test(build, kind, name):
    if kind == "fate":
        return run_python_test(build, f"tests/fate/test_fate.py::test_case[{name}]")
    if kind.endswith("cli"):
        return run_python_test(build, f"tests/cli/{name}")
    return run_unit_test(build, name, WITH_DRIVER, CUDAVF_BUILD=build)


def rebuild(build, omitted=""):
    run_command("meson", "configure", build, f"-Dwithout={omitted}")
    run_command("ninja", "-C", build, "meson-test-prereq")


def check_patches(build, checked):
    """Those that this branch needs, unless they were checked on another branch."""
    rebuild(build)
    kinds = {"fate", "cli", "unit", *([] if try_command(WITH_DRIVER).returncode else ["gpu", "gpu-cli"])}
    applied = list_applied_patches(build / "ffmpeg-tree")
    tests = {patch.name.partition("-")[2]: patch.get_field("Test")[0].split() for patch in applied}
    tests = {name: test for name, test in tests.items() if test[0] in kinds and name not in checked}
    assert [name for name, test in tests.items() if not run_patch_test(build, *test)] == []
    untested = []
    try:
        for name, test in tests.items():
            rebuild(build, name)
            untested += [name] * run_patch_test(build, *test)
    finally:
        rebuild(build)
    assert not untested, f"The tests of these patches pass without them in {build.name}."
    checked.update(tests)


@pytest.mark.job("patches")
def test_patches():
    checked = {FIRST_PATCH}
    check_patches(set_up_build("patches", *SAME_SOURCES), checked)
    check_patches(set_up_branch("7.1"), checked)
