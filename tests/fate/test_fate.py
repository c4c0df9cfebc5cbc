"""Compares each case's GPU chain with its reference checksums."""

import os
import shlex
from pathlib import Path

import pytest

import fate_cases
from add_to_ffmpeg import identify_branch

BUILD = Path(os.environ["CUDAVF_BUILD"])
FFMPEG = shlex.split(os.environ.get("CUDAVF_FFMPEG_COMMAND", "")) or [str(BUILD / "ffmpeg")]
CASES = fate_cases.read_cases(identify_branch(BUILD / "sources/ffmpeg")[0])


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case):
    assert fate_cases.compute_checksums(FFMPEG, case.gpu_graph()) == case.reference.read_text()
