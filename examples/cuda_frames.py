"""Decodes any file with PyAV, and filters it into CUDA frames. Needs the PyAV of ./run pyav."""

import struct
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby

import av
from av.codec.hwaccel import HWAccel, HWDevice
from av.filter import Graph


def describe_frame(frame: av.VideoFrame) -> tuple[object, ...]:
    """The properties whose change needs a new graph."""
    sw_format = frame.sw_format or frame.format
    return frame.format.name, sw_format.name, frame.width, frame.height, frame.colorspace, frame.color_range


def create_graph(frame: av.VideoFrame, stream: av.VideoStream, device: HWDevice, pad_options: str) -> Graph:
    graph = Graph(hw_device=device)
    if frame.format.name == "cuda":
        nodes = [graph.add_buffer(frame, time_base=stream.time_base)]
    else:  # add_buffer() would omit the color tags, which the upload needs
        layout = f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}"
        colors = f"colorspace={frame.colorspace}:range={frame.color_range}"
        nodes = [graph.add("buffer", f"{layout}:{colors}:time_base={stream.time_base}")]
    if stream.sample_aspect_ratio != stream.codec_context.sample_aspect_ratio:  # the container overrides it
        nodes.append(graph.add("setsar", f"sar={stream.sample_aspect_ratio or Fraction(1)}:max=65535"))
    if cropping := stream.codec_context.coded_side_data.get("frame_cropping"):  # no decoder applies it
        top, bottom, left, right = struct.unpack("<4I", cropping)
        nodes.append(graph.add("crop_cuda", f"iw-{left + right}:ih-{top + bottom}:{left}:{top}"))
    return graph.link_nodes(*nodes, graph.add("pad_cuda", pad_options), graph.add("buffersink"))


def read_cuda_frames(
    path: str, pad_options: str, device_options: dict[str, object]
) -> Iterator[av.VideoFrame]:
    """Yields the output of pad_cuda. A file that NVDEC cannot decode is decoded on the CPU, and uploaded."""
    device = HWDevice("cuda", options=device_options)
    with av.open(path, hwaccel=HWAccel("cuda", options=device_options, is_hw_owned=True)) as container:
        stream = container.streams.video[0]
        for _, frames in groupby(container.decode(stream), describe_frame):
            graph = None
            for frame in frames:
                graph = graph or create_graph(frame, stream, device, pad_options)
                graph.vpush(frame)
                yield graph.vpull()
