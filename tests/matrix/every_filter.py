"""Gives CUDA frames to every video filter of a build."""

import os
import re
from concurrent.futures import ThreadPoolExecutor

from builds import WITH_DRIVER, run_command, try_command
from filter_list import FILTERS

SOURCE = "testsrc2=s=128x128:d=0.4,format=yuv420p,hwupload_cuda"
FIRST_SIGNAL_STATUS, FIRST_ERROR_STATUS = 124, 140  # ffmpeg's own errors are below and above these


def find_crashing_filters(ffmpeg, **environment):
    """A filter may reject the frames, but may neither crash nor hang."""
    listing = run_command(ffmpeg, "-filters", **environment)
    filters = re.findall(r"^ \S+ (\w+) +(V+|N)->[VN|]+ ", listing, re.MULTILINE)
    if try_command(WITH_DRIVER).returncode:  # the mock driver cannot run FFmpeg's own kernels
        filters = [(name, pads) for name, pads in filters if name in FILTERS or not name.endswith("_cuda")]
    assert len(filters) > 200

    def crashes(name, pads):
        labels = [f"[in{index}]" for index in range(2 if pads == "N" else len(pads))]
        graph = f"{SOURCE},split={len(labels)}{''.join(labels)};{''.join(labels)}{name}"
        command = ("timeout", "60", ffmpeg, "-filter_complex", graph, "-frames:v", "20", "-f", "null", "-")
        status = try_command(WITH_DRIVER, *command, **environment).returncode
        return status < 0 or FIRST_SIGNAL_STATUS <= status < FIRST_ERROR_STATUS

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda item: crashes(*item), filters)
        return [name for (name, _), has_crashed in zip(filters, results, strict=True) if has_crashed]
