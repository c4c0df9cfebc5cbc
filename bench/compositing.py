"""Times tone mapping, compositing and automatic transfers through ffmpeg, on a phone's video."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from commands import CLIP, Command, Row, make_noise_input, measure_interleaved, time_steady_state
from pipelines import NVDEC, time_processes

# A build of jellyfin-ffmpeg. Without one, its columns are left out.
JELLYFIN = Path(os.environ.get("CUDAVF_JELLYFIN", ""))
FRAME_COUNT = 8
LOOP = f"loop=-1:{FRAME_COUNT}"


def write_frames(ours: Path, size: str, pixel_format: str, transfer: str = "bt709") -> list[str]:
    """Returns the input options for the frames, which every ffmpeg reads from a raw file."""
    path = ours.parent / f"bench/{size}-{pixel_format}-{transfer}.raw"
    if not path.exists():
        chain = f"pad_cuda={size.replace('x', ':')}:fit=stretch:format={pixel_format}:out_transfer={transfer}"
        output = ["-frames:v", str(FRAME_COUNT), "-fps_mode", "passthrough", "-f", "rawvideo", str(path)]
        subprocess.run([ours, "-v", "error", "-i", CLIP, "-vf", chain, *output], check=True)
    return ["-f", "rawvideo", "-framerate", "30", "-s", size, "-pix_fmt", pixel_format, "-i", str(path)]


def time_graphs(
    group: str, case: str, inputs: list[str], graphs: dict[str, tuple[Path, str]]
) -> Iterator[Row]:
    commands = {
        who: Command(
            ffmpeg, ["-init_hw_device", "cuda", *inputs, "-filter_complex", graph, "-fps_mode", "passthrough"]
        )
        for who, (ffmpeg, graph) in graphs.items()
        if ffmpeg.is_file()
    }
    return measure_interleaved(group, case, commands, time_steady_state, 1)


def encode_hdr_clip(ours: Path) -> Path:
    path = ours.parent / "bench/hdr.mp4"
    if not path.exists():
        chain = "pad_cuda=3840:2160:fit=stretch:format=yuv420p10le:out_transfer=smpte2084"
        source = [str(ours), "-v", "error", "-i", str(CLIP), "-vf", chain, "-frames:v", "30", "-strict", "-1"]
        frames = subprocess.check_output([*source, "-f", "yuv4mpegpipe", "-"])
        x265 = "x265 --preset ultrafast --bframes 0 -D 10 --colormatrix 9 --colorprim 9 --transfer 16"
        x265 += " --y4m --input - -o -"
        stream = subprocess.check_output(x265.split(), input=frames)
        subprocess.run([ours, "-v", "error", "-i", "-", "-c", "copy", path], input=stream, check=True)
    return path


def time_behind_nvdec(group: str, case: str, ours: Path, inputs: list[str], graph: str) -> Iterator[Row]:
    commands = {
        who: Command(
            ours,
            [
                *NVDEC,
                "-stream_loop",
                "-1",
                *inputs,
                "-an",
                "-fps_mode",
                "passthrough",
                "-filter_complex",
                chain,
            ],
        )
        for who, chain in (("decoding alone", "null"), ("ours", graph))
    }
    return measure_interleaved(group, case, commands, partial(time_processes, 8), 1)


def time_hdr(ours: Path, _: Path) -> Iterator[Row]:
    for case, size, transfer, our_filter, peer_scaler in (
        ("4K PQ to NV12", "3840x2160", "smpte2084", "tonemap_cuda=", ""),
        ("1080p HLG to NV12", "1920x1080", "arib-std-b67", "tonemap_cuda=", ""),
        (
            "3840x1600 PQ into 1080p SDR",
            "3840x1600",
            "smpte2084",
            "pad_cuda=1920:1080:fit=contain:",
            "scale_cuda=1920:800,",
        ),
    ):
        source = (
            f"setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc={transfer},hwupload_cuda,{LOOP}"
        )
        peer_chain = f"{source},{peer_scaler}tonemap_cuda=format=nv12"
        graphs = {
            "ours": (ours, f"{source},{our_filter}format=nv12"),
            "Jellyfin": (JELLYFIN, peer_chain),
            "Jellyfin, tonemap_mode=max": (JELLYFIN, f"{peer_chain}:tonemap_mode=max"),
            "Jellyfin, max, tradeoff=1": (JELLYFIN, f"{peer_chain}:tonemap_mode=max:tradeoff=1"),
        }
        yield from time_graphs("hdr", case, write_frames(ours, size, "p010le", transfer), graphs)
    clip = ["-i", str(encode_hdr_clip(ours))]
    yield from time_behind_nvdec("hdr", "eight 4K HEVC streams", ours, clip, "tonemap_cuda=format=nv12")


def time_overlays(ours: Path, stock: Path) -> Iterator[Row]:
    logo = "color=white@0.5:s=400x200:r=30:d=0.03,format=yuva420p,hwupload_cuda"
    layer = (
        f"color=white@0.5:s=3840x2160:r=30,trim=end_frame={FRAME_COUNT},format=yuva420p,hwupload_cuda,{LOOP}"
    )
    for case, pixel_format, top in (
        ("a logo on 4K NV12", "nv12", logo),
        ("a logo on 4K P010", "p010le", logo),
        ("a 4K layer with alpha on NV12", "nv12", layer),
    ):
        graph = f"hwupload_cuda,{LOOP}[main];{top}[top];[main][top]overlay_cuda"
        graphs = {"ours": (ours, graph), "Jellyfin": (JELLYFIN, graph)}
        if pixel_format == "nv12":
            graphs["stock, yuv420p"] = (stock, f"format=yuv420p,{graph}")
        yield from time_graphs("compositing", case, write_frames(ours, "3840x2160", pixel_format), graphs)


def time_stacks(ours: Path, stock: Path) -> Iterator[Row]:
    for case, side in (("four 1080p inputs into 1080p", 2), ("sixteen 1080p inputs into 4K", 4)):
        labels = [f"[in{i}]" for i in range(side * side)]
        source = f"hwupload_cuda,{LOOP},split={len(labels)}{''.join(labels)};"
        scale = "scale_cuda=960:540:interp_algo=bicubic"
        peer_chain = f"{labels[0]}{scale},pad_cuda={960 * side}:{540 * side}" + "".join(
            f"[wall{i}];{label}{scale}[tile{i}];"
            f"[wall{i}][tile{i}]overlay_cuda={i % side * 960}:{i // side * 540}"
            for i, label in list(enumerate(labels))[1:]
        )
        graphs = {
            "ours": (ours, f"{source}{''.join(labels)}xstack_cuda=grid={side}x{side}:grid_tile_size=960x540"),
            "stock": (stock, source + peer_chain),
        }
        yield from time_graphs("compositing", case, write_frames(ours, "1920x1080", "nv12"), graphs)


def write_captions(ours: Path) -> Path:
    """Two lines that change every 90 frames."""
    path = ours.parent / "bench/captions.srt"

    def format_time(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    text = "{0}\n{1} --> {2}\nThis is caption number {0}, which\nhas a second line of text.\n\n"
    path.write_text(
        "".join(text.format(i + 1, format_time(3 * i), format_time(3 * i + 3)) for i in range(2000))
    )
    return path


def time_subtitles(ours: Path, stock: Path) -> Iterator[Row]:
    subtitles = f"subtitles={write_captions(ours)}"
    source = f"hwupload_cuda,{LOOP}"
    for size in ("1920x1080", "3840x2160"):
        canvas = f"color=black@0:s={size}:r=10,format=yuva420p,{subtitles}:alpha=1,hwupload_cuda"
        graphs = {
            "ours": (ours, f"{source},{subtitles}"),
            "stock, a canvas at 10 fps": (
                stock,
                f"format=yuv420p,{source}[main];{canvas}[top];[main][top]overlay_cuda",
            ),
        }
        yield from time_graphs(
            "compositing", f"subtitles at {size}", write_frames(ours, size, "nv12"), graphs
        )
    channel = (
        "pad_cuda=1920:1080:fit=contain:format=nv12:out_color_matrix=bt709:out_range=tv[main];"
        f"color=white@0.5:s=400x200:d=0.04,format=rgba[logo];[main][logo]overlay_cuda=40:40,{subtitles}"
    )
    yield from time_behind_nvdec("compositing", "a channel, eight streams", ours, ["-i", str(CLIP)], channel)


def time_compositing(ours: Path, stock: Path) -> Iterator[Row]:
    for function in (time_overlays, time_stacks, time_subtitles):
        yield from function(ours, stock)


def time_automatic_chains(ours: Path, _: Path) -> Iterator[Row]:
    for case, pixel_format, automatic, by_hand in (
        ("upload", "nv12", "sobel_cuda", "hwupload_cuda,sobel_cuda"),
        (
            "upload and download",
            "nv12",
            "sobel_cuda,format=nv12",
            "hwupload_cuda,sobel_cuda,hwdownload,format=nv12",
        ),
        (
            "10 bits to RGB",
            "p010le",
            "pad_cuda,format=rgb24",
            "hwupload_cuda,convert_cuda=rgb24,hwdownload,format=rgb24",
        ),
    ):
        commands = {
            who: Command(ours, make_noise_input("3840x2160", pixel_format, chain))
            for who, chain in (("automatic", automatic), ("by hand", by_hand))
        }
        yield from measure_interleaved("automatic", f"4K, {case}", commands, time_steady_state, 3)


GROUPS = {"hdr": time_hdr, "compositing": time_compositing, "automatic": time_automatic_chains}
