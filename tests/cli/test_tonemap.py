"""Changes of transfer function and primaries, against reference_color.py."""

import re

import numpy as np
import pytest

import reference_color as color
from ffmpeg_cli import CLIPS, NVENC, describe_output, get_log, read_frames
from generate_clips import FRAMES

PQ = "setparams=colorspace=bt2020nc:color_primaries=bt2020:color_trc=smpte2084:range=tv"
HLG = PQ.replace("smpte2084", "arib-std-b67")
SDR = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
HDR_CLIP = ("-i", CLIPS / "hdr.hevc")
DEEP = "format=yuv444p16le"


@pytest.fixture
def filter_colors(tmp_path):
    """Filters a row of colors, given as YUV on the 8-bit scale. Each is a patch of `size` pixels square."""

    def run(colors, chain, size=2):
        image = np.round(256 * colors).astype("<u2").T[:, None].repeat(size, 1).repeat(size, 2)
        (tmp_path / "in.yuv").write_bytes(image.tobytes())
        source = ("-f", "rawvideo", "-pix_fmt", "yuv444p16le", "-s", f"{image.shape[2]}x{size}")
        output = read_frames(*source, "-i", tmp_path / "in.yuv", "-vf", f"{chain},convert_cuda=yuv444p16le")
        return np.frombuffer(output, "<u2").reshape(3, size, -1, size).mean((1, 3)).T / 256

    return run


def make_grays(signals):
    return color.convert_to_yuv(np.asarray(signals)[:, None] + np.zeros(3), color.BT2020_LUMA)


def make_light(count, min_component):
    """Linear BT.709 from 0 to 1, whose smallest component is at least that fraction of the largest."""
    generator = np.random.default_rng(1)
    light = generator.uniform(min_component, 1, (count, 3))
    return light / light.max(-1, keepdims=True) * np.geomspace(0.01, 1, count)[:, None]


def encode_as_pq(bt709_nits):
    return color.convert_to_yuv(color.encode_pq(bt709_nits @ color.BT709_TO_BT2020.T), color.BT2020_LUMA)


CURVES = [
    (name, None) for name in ("bt2390", "hable", "mobius", "reinhard", "linear", "gamma", "clip", "none")
]
CURVES += [("bt2390", 0.5), ("mobius", 0.6), ("reinhard", 0.3), ("linear", 2), ("gamma", 2.2), ("clip", 0.5)]


@pytest.mark.parametrize(("name", "parameter"), CURVES)
def test_a_named_curve_is_within_one_level(filter_colors, name, parameter):
    signals = np.linspace(0, 1, 220)
    for peak, mode in ((1000, "itp"), (4000, "max")):
        light = color.apply_curve(name, color.decode_pq(signals), peak, parameter)
        expected = make_grays(color.encode_bt1886(light, 0.001 * (name == "bt2390")))
        options = f"{name}:tonemap_mode={mode}:peak={peak // 10}:param={parameter or 0}"
        assert (
            np.abs(filter_colors(make_grays(signals), f"{PQ},tonemap_cuda={options}") - expected).max() <= 1
        )


@pytest.mark.parametrize("mode", ["max", "rgb", "lum"])
def test_a_mode_applies_the_curve_to_what_it_names(filter_colors, mode):
    bt709 = 400 * make_light(3000, 0.3)
    nits = bt709 @ color.BT709_TO_BT2020.T
    before = {"max": nits.max(-1, keepdims=True), "rgb": nits, "lum": nits @ color.BT2020_LUMA[:, None]}[mode]
    light = nits * color.apply_curve("hable", before, 4000) / before @ np.linalg.inv(color.BT709_TO_BT2020).T
    expected = color.convert_to_yuv(color.encode_bt1886(light), color.BT709_LUMA)
    actual = filter_colors(encode_as_pq(bt709), f"{PQ},tonemap_cuda=hable:tonemap_mode={mode}:peak=400")
    assert np.abs(actual - expected).max() <= 1


def test_desat_moves_only_highlights_toward_gray(filter_colors):
    colors = encode_as_pq(np.array([[60, 30, 20], [600, 300, 200]]))
    plain, desaturated = (
        filter_colors(colors, f"{PQ},tonemap_cuda=linear:desat={value}") for value in (0, 1)
    )
    assert np.abs(plain[0] - desaturated[0]).max() < 0.1
    assert 0 < desaturated[1, 2] - 128 < (plain[1, 2] - 128) / 2


def test_the_default_ramp_is_near_that_of_libplacebo(filter_colors):
    """The expected levels were measured with libplacebo 7.360 and peak_detect=0."""
    grays = make_grays(color.encode_pq([0, 1, 10, 26, 100, 203, 1000]))
    for peak, expected in (
        (100, [16, 33, 67, 93, 138, 165, 235]),
        (400, [16, 33, 62, 86, 128, 151, 198]),
        (1000, [16, 33, 61, 83, 125, 148, 192]),
    ):
        assert np.abs(filter_colors(grays, f"{PQ},tonemap_cuda=peak={peak}")[:, 0] - expected).max() <= 5
    hlg = filter_colors(make_grays([0, 0.38, 0.5, 0.75, 1]), f"{HLG},tonemap_cuda")
    assert np.abs(hlg[:, 0] - [16, 95, 117, 169, 235]).max() <= 5


def test_a_ramp_stays_monotonic_and_is_dithered(filter_colors):
    grays = make_grays(np.linspace(0, 0.8, 400))
    exact = filter_colors(grays, f"{PQ},tonemap_cuda")[:, 0]
    assert np.diff(exact).min() >= -0.02
    dithered = filter_colors(grays, f"{PQ},convert_cuda=nv12", size=8)
    assert np.abs(dithered[:, 0] - exact).max() < 0.05  # rounding alone would leave 0.5
    assert np.abs(dithered[:, 1:] - 128).max() < 0.05
    assert dithered[0, 0] == 16


def test_the_default_keeps_hue_and_compresses_the_gamut(filter_colors):
    def get_hues(yuv):
        return np.angle(yuv[:, 1] - 128 + 1j * (yuv[:, 2] - 128), deg=True)

    orange = np.array([1, 0.4, 0.1]) * np.array([10, 100, 900])[:, None]
    assert np.ptp(get_hues(filter_colors(encode_as_pq(orange), f"{PQ},tonemap_cuda"))) < 8
    # These greens run from inside BT.709 to its edge and beyond. Clipping would make the last ones equal.
    greens = np.array([[red, 50, 10] for red in (25, 21, 19, 17.5)])
    greens = color.convert_to_yuv(color.encode_pq(greens), color.BT2020_LUMA)
    assert np.diff(filter_colors(greens, f"{PQ},tonemap_cuda")[:, 2]).max() < -0.5


def test_sdr_white_is_at_203_nits(filter_colors):
    light = np.vstack([np.ones(3), np.eye(3), make_light(100, 0)])
    sdr = color.convert_to_yuv(color.encode_bt1886(light), color.BT709_LUMA)
    hlg = color.convert_to_yuv(color.encode_hlg(203 * light @ color.BT709_TO_BT2020.T), color.BT2020_LUMA)
    assert (
        np.abs(
            filter_colors(sdr, f"{SDR},convert_cuda=out_transfer=smpte2084") - encode_as_pq(203 * light)
        ).max()
        < 0.5
    )
    assert np.abs(filter_colors(sdr, f"{SDR},convert_cuda=out_transfer=arib-std-b67") - hlg).max() < 0.5


def test_pq_and_hlg_convert_to_each_other(filter_colors):
    bt709 = 800 * make_light(200, 0.1)
    pq = encode_as_pq(bt709)
    hlg = color.convert_to_yuv(color.encode_hlg(bt709 @ color.BT709_TO_BT2020.T), color.BT2020_LUMA)
    assert np.abs(filter_colors(pq, f"{PQ},convert_cuda=out_transfer=arib-std-b67") - hlg).max() < 1
    assert np.abs(filter_colors(hlg, f"{HLG},convert_cuda=out_transfer=smpte2084") - pq).max() < 1


def test_sdr_converts_between_primaries(filter_colors):
    light = make_light(200, 0.1)
    narrow = color.convert_to_yuv(color.encode_bt1886(light), color.BT709_LUMA)
    wide = color.convert_to_yuv(color.encode_bt1886(light @ color.BT709_TO_BT2020.T), color.BT709_LUMA)
    assert np.abs(filter_colors(narrow, f"{SDR},convert_cuda=out_primaries=bt2020") - wide).max() < 1
    assert (
        np.abs(
            filter_colors(wide, f"{SDR},convert_cuda=in_primaries=bt2020:out_primaries=bt709") - narrow
        ).max()
        < 1.5
    )


def test_every_format_gives_the_same_colors(filter_colors):
    colors = encode_as_pq(500 * make_light(24, 0.2))
    expected = filter_colors(colors, f"{PQ},tonemap_cuda", size=16)
    # Chroma that is interpolated between two patches differs, so each color is also its own neighbor.
    padded = colors.repeat(3, 0)
    for src, dst in (
        ("p010le", "nv12"), ("yuv420p10le", "yuv420p"), ("yuv422p10le", "yuv422p"), ("p010le", "yuv444p"),
        ("gbrp12le", "nv12"), ("p010le", "rgb24"), ("rgb48le", "gbrpf32le"), ("nv12", "p010le"),
        ("bgr0", "bgr0"),
    ):  # fmt: skip
        chain = f"{PQ},convert_cuda={src}:out_transfer=smpte2084,tonemap_cuda=format={dst}"
        chain += ",convert_cuda=yuv444p16le:out_color_matrix=bt709:out_range=tv"
        assert np.abs(filter_colors(padded, chain, size=8)[1::3] - expected).max() < 1.5, (src, dst)


@pytest.mark.parametrize("size", ["160:90", "96:48"])
@pytest.mark.parametrize(
    "conversion",
    ["format=nv12", "format=yuv422p", "format=rgb24", "out_color_matrix=bt709:out_transfer=smpte2084"],
)
def test_a_letterbox_has_the_picture_of_no_padding(size, conversion):
    scale, options = f"pad_cuda={size}:fit=stretch", f"color=red:{conversion}"
    width, height = map(int, size.split(":"))
    letterbox = (
        f"setsar={width * 90}/{height * 160}:max=65535,pad_cuda={width}:{height + 32}:fit=contain:{options}"
    )
    picture, bar = (f"crop_cuda=iw:{rows}:0:{top}" for rows, top in ((height, 16), (16, height + 16)))
    assert read_frames(*HDR_CLIP, "-vf", f"{letterbox},{picture}") == read_frames(
        *HDR_CLIP, "-vf", f"{scale}:{options}"
    )
    assert read_frames(*HDR_CLIP, "-vf", f"{letterbox},{bar}") == read_frames(
        *HDR_CLIP, "-vf", f"pad_cuda=iw+{width}:ih:{options},crop_cuda={width}:16:160:0"
    )


def get_tags(*arguments):
    return re.search(r"Video: .*?, \w+\((.*?)(, progressive)?\)", describe_output(*arguments))[1]


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        ("convert_cuda=nv12", "tv, bt709"),
        ("pad_cuda=200:100:format=rgb48le", "pc, gbr/bt709/bt709"),
        ("convert_cuda=gray", "pc, bt709"),
        ("convert_cuda=out_color_matrix=bt709", "tv, bt709"),
        ("pad_cuda,hwdownload,format=nv12", "tv, bt709"),
        ("pad_cuda,hwdownload,format=nv21", "tv, bt709"),
        ("convert_cuda=nv12,hwdownload,format=yuv420p", "tv, bt709"),
        ("convert_cuda=nv12,hwdownload,scale=64:32,format=yuv444p", "tv, bt709"),
        ("convert_cuda=nv12,split,overlay_cuda", "tv, bt709"),
        ("pad_cuda=200:100:format=yuv444p16le", "tv, bt2020nc/bt2020/smpte2084"),
        ("convert_cuda=nv12:out_transfer=smpte2084", "tv, bt2020nc/bt2020/smpte2084"),
    ],
)
def test_hdr_becomes_sdr_only_where_it_would_be_lost(chain, expected):
    assert get_tags(*HDR_CLIP, "-vf", chain) == expected
    log = get_log(*HDR_CLIP, "-vf", f"{chain},showinfo=checksum=0").partition("n:   0")[2]
    for name in ("Mastering display metadata", "Content light level metadata"):
        assert (name.lower() in log.lower()) == ("smpte2084" in expected)


def test_a_jpeg_thumbnail_is_tone_mapped():
    source = (*HDR_CLIP, "-frames:v", "1", "-vf")
    assert get_tags(*source, "pad_cuda", "-c:v", "mjpeg").endswith("bt709")


def test_the_peak_comes_from_the_metadata():
    assert read_frames(*HDR_CLIP, "-vf", "tonemap_cuda") == read_frames(
        *HDR_CLIP, "-vf", "tonemap_cuda=peak=80"
    )
    assert read_frames(*HDR_CLIP, "-vf", "tonemap_cuda") != read_frames(
        *HDR_CLIP, "-vf", "tonemap_cuda=peak=100"
    )


def test_sdr_is_only_converted():
    source = ("-i", CLIPS / "sdr.hevc", "-vf")
    assert read_frames(*source, "tonemap_cuda=hable:format=nv12") == read_frames(*source, "format=nv12")


@pytest.mark.parametrize(
    ("names", "conversion"),
    [(("sdr", "hdr"), "nv12:out_color_matrix=bt709"), (("hdr", "sdr"), "p010le:out_transfer=smpte2084")],
)
def test_a_later_part_takes_the_transfer_of_the_first(tmp_path, names, conversion):
    first, second = (CLIPS / f"{name}.hevc" for name in names)
    (tmp_path / "in.hevc").write_bytes(first.read_bytes() + second.read_bytes())
    upload = "format=nv12|p010le,pad_cuda"
    encoded = read_frames("-i", tmp_path / "in.hevc", "-vf", upload, "-c:v", "hevc_nvenc")
    expected = read_frames("-i", second, "-vf", f"{upload},convert_cuda={conversion}")
    assert encoded[len(encoded) // 2 :] == expected


def test_concat_puts_sdr_into_an_hdr_stream():
    inputs = (*HDR_CLIP, "-i", CLIPS / "sdr.hevc", "-filter_complex")
    actual = read_frames(*inputs, "[0]pad_cuda[a];[1]pad_cuda[b];[a][b]concat")
    # concat takes one matrix and format, and the encoder one transfer function.
    steps = "convert_cuda=p010le:out_color_matrix=bt2020nc,convert_cuda=out_transfer=smpte2084"
    assert actual[len(actual) // 2 :] == read_frames("-i", CLIPS / "sdr.hevc", "-vf", steps)
    direct = read_frames("-i", CLIPS / "sdr.hevc", "-vf", "convert_cuda=p010le:out_transfer=smpte2084")
    difference = np.frombuffer(actual[len(actual) // 2 :], "<u2").astype(int) - np.frombuffer(direct, "<u2")
    assert np.sqrt(np.mean(difference**2)) <= 2 << 6


def test_the_commands_of_media_servers():
    for options in (
        "format=yuv420p:p=bt709:t=bt709:m=bt709:tonemap=bt2390:peak=100:desat=0",
        "desat=0:matrix=bt709:primaries=bt709:range=pc:tonemap=hable:tonemap_mode=lum:transfer=bt709:peak=100:format=nv12",
    ):
        assert (
            len(read_frames(*HDR_CLIP, "-vf", f"tonemap_cuda={options}", *NVENC))
            == FRAMES * 160 * 90 * 3 // 2
        )
