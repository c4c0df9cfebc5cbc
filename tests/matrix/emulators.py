"""Runs programs for Windows under Wine, and programs for Arm under qemu."""

import shutil
from contextlib import contextmanager

from builds import HOME, run_command

TRIPLETS = {"windows": "x86_64-w64-mingw32", "arm64": "aarch64-linux-gnu"}


@contextmanager
def start_emulator(platform, drivers=None):
    """Gives what runs the platform's programs, and its variables. `drivers` holds the mock driver."""
    if platform == "arm64":
        word, variables = "qemu-aarch64", {"QEMU_LD_PREFIX": f"/usr/{TRIPLETS[platform]}"}
        variables |= {"QEMU_SET_ENV": f"LD_LIBRARY_PATH={drivers}"} if drivers else {}
        yield word, variables
        return
    variables = {"WINEPREFIX": HOME / "wine", "WINEDEBUG": "-all"}
    # Wine's services outlive the program that starts them, and would hold its output open.
    run_command(
        "sh",
        "-c",
        'exec >/dev/null 2>&1; mkdir -p "$WINEPREFIX"; wineserver -p60; wine wineboot',
        **variables,
    )
    try:
        if drivers:
            shutil.copy(drivers / "nvcuda.dll", HOME / "wine/drive_c/windows/system32")
        yield "wine", variables
    finally:
        run_command("wineserver", "-k", **variables)
