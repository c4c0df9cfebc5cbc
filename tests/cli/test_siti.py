"""siti_cuda beside FFmpeg's siti and VQEG's siti-tools, on real footage."""

import re

import numpy as np
from siti_tools.siti import ColorRange, HdrMode, SiTiCalculator

from ffmpeg_cli import CLIPS, get_metadata, run_ffmpeg
from generate_clips import FRAMES

KEYS = ("lavfi.siti.si", "lavfi.siti.ti")


def test_it_is_the_twin_of_siti():
    source = ("-i", CLIPS / "wide.h264")
    for pixel_format, cpu_format, span in (
        ("nv12", "yuv420p", "tv"),
        ("nv12", "yuv420p", "pc"),
        ("p010le", "yuv420p10le", "tv"),
    ):
        frames = f"scale=642:361:out_range={span},format={cpu_format}"
        chains = (f"{frames},format={pixel_format},hwupload_cuda,siti_cuda", f"{frames},siti")
        for key in KEYS:
            actual, expected = (get_metadata(chain, key, *source) for chain in chains)
            assert len(actual) == FRAMES
            np.testing.assert_allclose(actual, expected, 0, 0.011)

        logs = (
            run_ffmpeg(*source, "-vf", f"{chain}=1", "-f", "null", "-", level="info").stderr
            for chain in chains
        )
        actual, expected = (re.split(r"([\d.]+)", log.rpartition("SITI Summary")[2])[:15] for log in logs)
        assert actual[:-1:2] == expected[:-1:2]
        np.testing.assert_allclose(np.array(actual[1::2], float), np.array(expected[1::2], float), 0, 0.001)


def test_the_2022_edition_is_that_of_siti_tools(tmp_path, subtests):
    clip = tmp_path / "clip.y4m"
    for bits, span, curve, mode in (
        (8, "limited", "bt709", "sdr"),
        (8, "full", "unknown", "sdr"),
        (10, "limited", "bt709", "sdr"),
        (10, "limited", "smpte2084", "hdr10"),
        (10, "limited", "arib-std-b67", "hlg"),
        (10, "full", "arib-std-b67", "hlg"),
    ):
        with subtests.test(bits=bits, span=span, mode=mode):
            cpu_format, pixel_format = ("yuv420p", "nv12") if bits == 8 else ("yuv420p10le", "p010le")
            legal = ",lutyuv=y=clipval" * (span == "limited")  # siti-tools refuses others
            run_ffmpeg(
                "-i",
                CLIPS / "wide.h264",
                "-vf",
                f"scale=640:360:out_range={span},format={cpu_format}{legal}",
                "-strict",
                "-1",
                clip,
            )
            si, ti, _ = SiTiCalculator(HdrMode(mode), bits, ColorRange(span)).calculate(str(clip))
            chain = f"format={pixel_format},setparams=color_trc={curve},hwupload_cuda,siti_cuda=edition=2022"
            for key, expected in zip(KEYS, (si, [0, *ti]), strict=True):
                np.testing.assert_allclose(get_metadata(chain, key, "-i", clip), expected, 0, 0.02)
