"""What the compilers make of the filters."""

import re
import shlex
import subprocess

from ffmpeg_cli import BUILD

OBJECTS = BUILD / "ffmpeg-objects"


def test_unoptimized_code_needs_no_libstdcxx(tmp_path):
    """GCC 16 enables the standard library's assertions at -O0."""
    target = "libavfilter/cudavf/vf_cropdetect_cuda.o"
    commands = subprocess.check_output(
        ["make", "-n", "-B", "V=1", "-o", "ffbuild/config.mak", target], cwd=OBJECTS, text=True
    )
    (command,) = re.findall(r"^(.*) -MMD .* (\S+vf_cropdetect_cuda\.cpp)$", commands, re.MULTILINE)
    subprocess.run(
        [*shlex.split(" ".join(command)), "-O0", "-c", "-o", tmp_path / "object.o"], cwd=OBJECTS, check=True
    )
    undefined = subprocess.check_output(
        ["nm", "--undefined-only", "--demangle", tmp_path / "object.o"], text=True
    )
    assert "av_log" in undefined
    assert not re.findall(r"U (std::.*|__cxa_.*|operator .*)", undefined)
