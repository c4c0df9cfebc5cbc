"""Tests what ./run test does not: other branches, sanitizers, a user's own tree and an installation."""

import pytest

from builds import BUILD


def pytest_addoption(parser):
    parser.addoption("--jobs", default="", help="run only the jobs with these names")


def pytest_collection_modifyitems(config, items):
    jobs = {item.get_closest_marker("job").args[0]: item for item in items}
    names = config.getoption("jobs").split()
    if unknown := set(names) - set(jobs):
        raise pytest.UsageError(f"There is no job {', '.join(unknown)}. The jobs are: {', '.join(jobs)}.")
    items[:] = [jobs[name] for name in names or jobs]


@pytest.fixture(autouse=True)
def reuse_ptx(monkeypatch):
    monkeypatch.setenv("CUDAVF_PTX", str(BUILD / "ffmpeg-objects/libavfilter/cudavf/generated"))
