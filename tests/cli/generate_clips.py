"""Makes the tests' clips from a phone's H.264 video. usage: generate_clips.py FFMPEG VIDEO DIRECTORY"""

import subprocess
import sys
from pathlib import Path

FRAMES = 3
HDR = (
    *(
        "--colormatrix",
        "bt2020nc",
        "--colorprim",
        "bt2020",
        "--transfer",
        "smpte2084",
        "--max-cll",
        "800,300",
    ),
    *(
        "--master-display",
        "G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,1)",
        "--bframes",
        "0",
    ),
)
SDR = ("--colormatrix", "bt709", "--colorprim", "bt709", "--transfer", "bt709", "--bframes", "0")


def main(ffmpeg, video, directory):
    def convert(*arguments):
        command = [
            Path(ffmpeg).resolve(),
            "-v",
            "error",
            "-i",
            video,
            "-an",
            "-frames:v",
            str(FRAMES),
            *arguments,
            "-",
        ]
        return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout

    def encode(chain, *encoder):
        frames = convert("-vf", chain, "-strict", "-1", "-f", "yuv4mpegpipe")
        return subprocess.run(encoder, input=frames, capture_output=True, check=True).stdout

    x264 = ("x264", "--demuxer", "y4m", "--crf", "16", "--bframes", "0", "-o", "-", "-")
    x265 = (
        "x265",
        "--y4m",
        "--output-depth",
        "10",
        "--crf",
        "16",
        "--bframes",
        "0",
        "--input",
        "-",
        "-o",
        "-",
    )
    wide, narrow = (encode(chain, *x264) for chain in ("scale=1280:720", "scale=720:480,setsar=8/9"))

    def small(size, *options, sar="1"):
        return encode(f"scale={size},setsar={sar}", *x264, *options)

    plain, other = small("160:90"), small("128:96")
    # Strong colors, so that a wrong matrix shows.
    vivid = "160:90,lutyuv=u=128+3*(val-128):v=128+3*(val-128)"
    tagged = [
        small(vivid, "--colormatrix", matrix, "--range", kind)
        for matrix, kind in (("bt709", "tv"), ("smpte170m", "tv"), ("bt709", "pc"))
    ]
    for name, content in {
        "phone.h264": convert("-c:v", "copy", "-f", "h264"),
        "deep.hevc": encode("scale=1280:534,setsar=1,format=yuv420p10le", *x265),
        "hdr.hevc": encode(
            "scale=160:90,setsar=1", "x265", *HDR, "--output-depth", "10", "--y4m", "--input", "-", "-o", "-"
        ),
        "sdr.hevc": encode("scale=160:90,setsar=1", "x265", *SDR, "--y4m", "--input", "-", "-o", "-"),
        "wide.h264": wide,
        "narrow.h264": narrow,
        "changing.h264": wide + narrow + wide,
        "plain.h264": plain,
        "gray.h264": small("160:90", "--output-csp", "i400"),
        "margins.h264": small("160:90", "--crop-rect", "6,10,4,2"),
        "depths.h264": plain + small("160:90", "--output-depth", "10"),
        "sizes.h264": plain + other + plain + other,
        "shapes.h264": plain + small("160:90", sar="3/4"),
        "matrices.h264": b"".join(tagged),
    }.items():
        (Path(directory) / name).write_bytes(content)


if __name__ == "__main__":
    main(*sys.argv[1:])
