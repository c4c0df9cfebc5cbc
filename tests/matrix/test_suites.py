"""The suites of ./run test, on other branches, headers and compilers, and under sanitizers."""

import re
import shutil

import pytest

from builds import SAME_SOURCES, make_job, run_command, run_suites, set_up_branch, set_up_build


@pytest.mark.parametrize("branch", [make_job(branch, branch) for branch in ("7.1", "8.1")])
def test_branch(branch):
    run_suites(set_up_branch(branch))


@pytest.mark.job("headers-12.1")
def test_older_headers():
    run_suites(
        set_up_build("headers-12.1", SAME_SOURCES[0], "-Dheaders_version=12.1"), "decoder", "encoder", "fate"
    )


@pytest.mark.job("address")
def test_address_sanitizer():
    run_suites(set_up_build("address", *SAME_SOURCES, "-Db_sanitize=address,undefined"))


@pytest.mark.job("thread")
def test_thread_sanitizer():
    run_suites(
        set_up_build("thread", *SAME_SOURCES, "-Db_sanitize=thread"), "embedding", "preemption", "transfer"
    )


@pytest.mark.job("nvcc")
@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_nvcc():
    build = set_up_build("nvcc", *SAME_SOURCES, "-Dkernel_compiler=nvcc")
    run_suites(build, "fate", CUDAVF_PTX="")
    (host_compiler,) = re.findall(
        r"^NVCC=.*-ccbin (\S+)", (build / "ffmpeg-objects/ffbuild/config.mak").read_text(), re.MULTILINE
    )
    assert int(run_command(host_compiler, "-dumpversion").partition(".")[0]) < 16
