"""Which parts of FFmpeg each kind of build has, as flags for its configure."""


def enable(kind: str, names: str) -> str:
    return f"--enable-{kind}={','.join(names.split())}"


BARE = [
    "--disable-everything",
    "--disable-autodetect",
    "--disable-network",
    "--disable-doc",
    "--disable-debug",
    enable("protocol", "fd file pipe"),
    enable("indev", "lavfi"),
    enable("demuxer", "rawvideo"),
    enable("muxer", "framecrc framemd5 null rawvideo"),
    enable("decoder", "rawvideo wrapped_avframe"),
    enable("encoder", "rawvideo wrapped_avframe"),
    enable(
        "filter",
        """*_cuda hwdownload hwupload
        pad crop fillborders sobel prewitt roberts scharr kirsch convolution gblur
        color mandelbrot nullsrc testsrc2 zoneplate geq lut lutrgb lutyuv negate noise
        format noformat scale setparams setsar setpts settb fps setfield sidedata
        hflip vflip transpose field separatefields pixdesctest
        realtime split loop trim select sendcmd concat fade overlay hstack vstack xstack
        addroi metadata psnr showinfo signalstats siti nullsink
        histogram waveform ass""",
    ),
]

LIBRARIES = ["--enable-zlib", "--enable-cuvid", "--enable-nvdec", "--enable-nvenc"]

CODECS = [
    *LIBRARIES,
    enable(
        "decoder",
        "av1 libdav1d h264 h264_cuvid hevc mjpeg mpeg2video mpeg4 png vp9  aac ac3 mp3 opus pcm_s16le",
    ),
    enable("decoder", "ass dvdsub movtext pgssub subrip webvtt"),
    enable("demuxer", "ass srt sup webvtt"),
    enable("encoder", "*_nvenc mjpeg mpeg4 png  aac pcm_s16le"),
    enable(
        "hwaccel",
        " ".join(f"{codec}_nvdec" for codec in ("av1", "h264", "hevc", "mjpeg", "mpeg2", "mpeg4", "vp9")),
    ),
    enable("parser", "av1 h264 hevc mjpeg mpeg4video mpegvideo png vp9  aac ac3 mpegaudio opus"),
    enable(
        "demuxer",
        "avi concat h264 hevc image2 image_jpeg_pipe image_png_pipe matroska mov mpegts nut yuv4mpegpipe",
    ),
    enable("muxer", "h264 hevc image2 matroska mov mp4 mpegts nut yuv4mpegpipe"),
    enable("bsf", "extract_extradata"),
    enable("filter", "aresample subtitles"),
]

# Optimising less halves the build's time, and costs little: the hot loops are assembly or on the GPU.
QUICK = "--optflags=-O1"

FLAGS = {
    "full": [],
    # All of FFmpeg, without the libraries that configure would happen to find.
    "portable": ["--disable-autodetect", "--disable-doc", "--disable-debug", *LIBRARIES],
    "lean": [*BARE, *CODECS, QUICK],
    "minimal": [
        *BARE,
        QUICK,
        "--disable-asm",  # not x86asm alone, which breaks swscale before 9.0
        "--enable-nvdec",
        "--enable-nvenc",
        enable("decoder", "av1 libdav1d h264 hevc mjpeg mpeg4"),
        enable("encoder", "h264_nvenc hevc_nvenc mjpeg mpeg4"),
        enable("hwaccel", "av1_nvdec h264_nvdec mjpeg_nvdec mpeg4_nvdec"),
        enable("parser", "h264 hevc mpeg4video"),
        enable("demuxer", "h264 hevc matroska mov"),
        enable("muxer", "h264 matroska mov mp4 yuv4mpegpipe"),
        enable("bsf", "extract_extradata h264_mp4toannexb"),
    ],
    # What the benchmark compares with, optimised as FFmpeg is by default.
    "peers": [
        *BARE,
        *(enable(kind, "h264") for kind in ("decoder", "parser")),
        "--enable-nvdec",
        enable("hwaccel", "h264_nvdec"),
        enable("demuxer", "mov"),
        enable("filter", "edgedetect pad_opencl siti sobel_opencl subtitles"),
        enable("decoder", "subrip"),
        enable("demuxer", "srt"),
    ],
}
