"""Times examples/letterbox.py, and prints rows of JSON. usage: tensors.py FFMPEG

Prints nothing unless this Python has PyTorch, and the PyAV of ./run pyav.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from commands import make_row
from pipelines import encode_small_clip

if not find_spec("av") or not find_spec("torch"):
    sys.exit()
sys.path.append(str(Path(__file__).parents[1] / "examples"))

import av
import torch
from av.codec.hwaccel import HWAccel, HWDevice

from cuda_frames import create_graph
from letterbox import DEVICE_OPTIONS, get_pad_options, read_tensors

SIZE = 640
GRAY = 0x72


def decode_frames(path: str) -> Iterator[av.VideoFrame]:
    with av.open(path, hwaccel=HWAccel("cuda", options=DEVICE_OPTIONS, is_hw_owned=True)) as container:
        yield from container.decode(video=0)


def letterbox_with_operators(frame: av.VideoFrame) -> torch.Tensor:
    """BT.709 at limited range, antialiased bicubic, and padding."""
    luma, chroma = (torch.from_dlpack(plane.__dlpack__()) for plane in frame.planes)
    y = (luma.float() - 16) * (255 / 219)
    centered = (chroma.permute(2, 0, 1).float() - 128) * (255 / 224)
    u, v = torch.nn.functional.interpolate(centered[None], size=luma.shape, mode="bilinear")[0]
    rgb = torch.stack([y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u])
    height = SIZE * frame.height // frame.width
    scaled = torch.nn.functional.interpolate(rgb[None], (height, SIZE), mode="bicubic", antialias=True)[0]
    margin = (SIZE - height) // 2
    return torch.nn.functional.pad(scaled.clamp(0, 255).round().byte(), (0, 0, margin, margin), value=GRAY)


def check_tensors(ffmpeg: Path, path: str) -> None:
    """All are kept, so this also shows that a later frame overwrites none."""
    with torch.cuda.stream(torch.cuda.Stream()):
        actual = torch.stack(list(read_tensors(path, SIZE))).permute(0, 2, 3, 1).cpu().flatten()
    flags = "bicubic+accurate_rnd+full_chroma_int"
    chain = (
        f"scale={SIZE}:-2:flags={flags}:in_color_matrix=bt709,format=rgb24,pad={SIZE}:{SIZE}:-1:-1:0x727272"
    )
    output = ["-vf", chain, "-fps_mode", "passthrough", "-f", "rawvideo", "-"]
    frames = subprocess.check_output([ffmpeg, "-v", "error", "-i", path, *output])
    error = (actual.float() - torch.frombuffer(bytearray(frames), dtype=torch.uint8)).square().mean().sqrt()
    print(f"The tensors differ from the software chain's by {error:.2f} levels RMS.", file=sys.stderr)
    if error > 2:
        sys.exit(1)


def time_iteration(items: Iterator[object]) -> float:
    """Microseconds for each item after the first."""
    next(items)
    start = time.perf_counter()
    count = sum(1 for _ in items)
    torch.cuda.synchronize()
    return 1e6 * (time.perf_counter() - start) / count


def time_on_gpu(operation: Callable[[], object], count: int = 20) -> float:
    """Microseconds for each call. They queue behind other work, so the host's time does not count."""
    operation()
    matrix = torch.ones(8192, 8192, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    torch.mm(matrix, matrix)
    start.record()
    for _ in range(count):
        operation()
    end.record()
    end.synchronize()
    return 1000 * float(start.elapsed_time(end)) / count


def time_clip(path: str) -> dict[str, float]:
    times = {
        "decoding alone": min(time_iteration(decode_frames(path)) for _ in range(3)),
        "tensors": min(time_iteration(read_tensors(path, SIZE)) for _ in range(3)),
    }
    frame = next(decode_frames(path))
    with av.open(path) as container:
        device = HWDevice("cuda", options=DEVICE_OPTIONS)
        graph = create_graph(frame, container.streams.video[0], device, get_pad_options(SIZE))

    def filter_frame() -> av.VideoFrame:
        graph.vpush(frame)
        return graph.vpull()

    times["GPU time, ours"] = time_on_gpu(filter_frame)
    times["GPU time, PyTorch operators"] = time_on_gpu(partial(letterbox_with_operators, frame))
    return times


def main() -> None:
    if "convert_cuda" not in av.filter.filters_available:
        return
    ffmpeg = Path(sys.argv[1])
    for height in (720, 1080):
        path = str(encode_small_clip(ffmpeg, height))
        check_tensors(ffmpeg, path)
        for who, microseconds in time_clip(path).items():
            print(
                json.dumps(make_row("python", f"{height}p H.264 into {SIZE}x{SIZE}", who, (microseconds, 0)))
            )


if __name__ == "__main__":
    main()
