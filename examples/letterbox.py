"""Yields the frames of any file as RGB tensors on the GPU: upright, letterboxed and tone mapped."""

from collections.abc import Iterator

import av
import torch

from cuda_frames import read_cuda_frames

DEVICE_OPTIONS: dict[str, object] = {"primary_ctx": "0", "current_ctx": "1"}  # shares PyTorch's context


class CudaArray:
    """Presents an rgb24 frame to PyTorch, since PyAV's DLPack export takes only NV12, P010 and P016."""

    def __init__(self, frame: av.VideoFrame) -> None:
        self.frame = frame  # the tensor refers to this object, so the frame stays out of its pool
        plane = frame.planes[0]
        self.__cuda_array_interface__ = {
            "version": 2,
            "data": (plane.buffer_ptr, False),
            "typestr": "|u1",
            "shape": (3, frame.height, frame.width),
            "strides": (1, plane.line_size, 3),
        }


def get_pad_options(size: int) -> str:
    return f"{size}:{size}:fit=contain:transpose=auto:color=0x727272:format=rgb24"


def read_tensors(path: str, size: int = 640) -> Iterator[torch.Tensor]:
    """Yields uint8 tensors of shape (3, size, size), each ready for use on the current CUDA stream."""
    torch.cuda.synchronize()  # creates PyTorch's context, and makes it current
    ffmpeg_stream = torch.cuda.default_stream()
    for frame in read_cuda_frames(path, get_pad_options(size), DEVICE_OPTIONS):
        stream = torch.cuda.current_stream()
        if stream != ffmpeg_stream:
            stream.wait_stream(ffmpeg_stream)
        yield torch.as_tensor(CudaArray(frame), device="cuda")
        if stream != ffmpeg_stream:  # FFmpeg may next reuse a buffer that queued work still reads
            ffmpeg_stream.wait_stream(stream)
