"""Runs the text of docs/recipes.md."""

import os
import re
import subprocess
from unittest import mock

import cv2
import numpy as np
import pytest

from ffmpeg_cli import (
    CLIPS,
    DOWN,
    ENVIRONMENT,
    FFMPEG,
    NVDEC,
    ON_GPU,
    ROOT,
    UP,
    assert_near,
    get_metadata,
    needs_gpu,
    read_frames,
    run_ffmpeg,
)
from generate_clips import FRAMES

PAGE = (ROOT / "docs/recipes.md").read_text()
SECTIONS = {
    re.sub(r"\W+", "_", title.lower()): re.findall(r"^```\w*\n(.*?)\n```", text, re.MULTILINE | re.DOTALL)
    for title, text in re.findall(r"^## (.*?)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL)
}
WITH_FFMPEG = ENVIRONMENT | {"PATH": f"{FFMPEG.parent}{os.pathsep}{os.environ['PATH']}"}
BLACK = 16
DECODED = "nv12" if ON_GPU else "yuv420p"  # with use_real_decoder()
SUBTITLES = "1\n00:00:00,000 --> 00:00:09,000\nSome words\n"


def source(clip, pixel_format="nv12"):
    return "-i", CLIPS / clip, "-frames:v", "1", "-vf", f"format={pixel_format}"


def after(recipe, clip, pixel_format="nv12"):
    *arguments, chain = source(clip, pixel_format)
    return read_frames(*arguments, f"{chain},hwupload_cuda,{recipe},hwdownload,format={pixel_format}")


def on_cpu(chain, clip, pixel_format="nv12"):
    return read_frames(*source(clip)[:-1], f"{chain},format={pixel_format}")


def luma(frames, width, height, kind=np.uint8):
    return np.frombuffer(frames, kind).reshape(-1, height * 3 // 2, width)[:, :height].astype(int)


@pytest.fixture
def recipes(request):
    """The code blocks of the section that the test is named after."""
    return SECTIONS[request.node.name.removeprefix("test_")]


def run_command(tmp_path, command, clip, **variables):
    """Gives the packets of the file that it writes."""
    run_ffmpeg("-i", CLIPS / clip, "-c", "copy", tmp_path / "in.mp4")
    (tmp_path / "out.mkv").unlink(missing_ok=True)
    # The mock encoder's packets are no HEVC, so they go into a container that does not look at them.
    command = re.sub(r"(_nvenc.*) (\w+\.mkv)", r"\1 -f nut \2", command)
    result = subprocess.run(
        ["sh", "-c", command],
        cwd=tmp_path,
        env=WITH_FFMPEG | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr.decode()
    return tmp_path / "out.mkv"


def encode(tmp_path, command, clip, **variables):
    return read_frames("-i", run_command(tmp_path, command, clip, **variables), "-c", "copy")


def use_real_decoder(command):
    """The mock's pictures are not the file's, so without a GPU the files are decoded in software."""
    return command if ON_GPU else command.replace(" ".join(NVDEC), "")


def test_every_section_is_run():
    assert len(SECTIONS) > 5
    assert [name for name in SECTIONS if f"test_{name}" not in globals()] == []


def test_where_a_recipe_goes(recipes, tmp_path):
    on_gpu, with_transfers = recipes
    expected = read_frames("-hwaccel", "cuda", "-i", CLIPS / "plain.h264", "-vf", "sobel,format=nv12")
    assert encode(tmp_path, on_gpu, "plain.h264", RECIPE="sobel_cuda") == expected
    for clip in ("wide.h264", "deep.hevc"):
        written = run_command(tmp_path, with_transfers, clip, RECIPE="pad_cuda=1280:720:fit=stretch")
        assert_near(
            read_frames("-i", written),
            read_frames("-i", CLIPS / clip, "-vf", "scale=1280:720,format=yuv420p"),
            5,
        )


def assert_letterboxed(recipe):
    expected = on_cpu("scale=1440:1080,pad=1920:1080:-1:-1", "narrow.h264")
    assert_near(after(recipe, "narrow.h264"), expected, 2)


def test_letterbox(recipes):
    assert_letterboxed(recipes[0])


@needs_gpu
def test_the_usual_letterbox():
    _, usual = SECTIONS["letterbox"]
    assert_letterboxed(usual)


def test_portrait_video_with_blurred_padding(recipes):
    (recipe,) = recipes
    behind = "scale=1920:-2,crop=1920:1080,gblur=20"
    chain = f"transpose=clock,split[a][b];[a]{behind}[a];[b]scale=608:1080[b];[a][b]overlay=656"
    assert_near(after(f"pad_cuda=transpose=clock,{recipe}", "wide.h264"), on_cpu(chain, "wide.h264"), 3)


def test_a_channel_from_a_mixed_library(recipes, tmp_path):
    recipe, with_logo = recipes
    for clip, pixel_format, size in (
        ("deep.hevc", "p010le", "1920:802"),
        ("matrices.h264", "nv12", "1920:1080"),
    ):
        *arguments, chain = source(clip, pixel_format)
        actual = read_frames(*arguments, f"{chain},hwupload_cuda,{recipe},hwdownload,format=nv12")
        scale = f"scale={size}:out_color_matrix=bt709:out_range=tv,format=yuv420p,pad=1920:1080:-1:-1"
        assert_near(actual, on_cpu(scale, clip), 2)

    run_ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "color=white@0.5:s=64x32,format=rgba",
        "-frames:v",
        "1",
        tmp_path / "logo.png",
    )
    (tmp_path / "in.srt").write_text(SUBTITLES)
    frames = luma(encode(tmp_path, with_logo, "narrow.h264"), 1920, 1080)
    assert len(frames) == FRAMES
    expected = np.full((1080, 240), BLACK)  # the left bar
    expected[40:72, 40:104] = (BLACK + 235) // 2
    assert abs(frames[:, :, :240] - expected).max() <= 1

    layers = f"[1]overlay=40:40,subtitles={tmp_path}/in.srt,format=nv12"
    inputs = ("-i", CLIPS / "hdr.hevc", "-i", tmp_path / "logo.png")
    expected = read_frames(*inputs, "-filter_complex", f"{recipe},format=yuv420p[main];[main]{layers}")
    actual = encode(tmp_path, use_real_decoder(with_logo), "hdr.hevc")
    assert abs(luma(actual, 1920, 1080) - luma(expected, 1920, 1080)).max() <= 1


def test_a_vertical_clip_with_captions(recipes, tmp_path, monkeypatch):
    (recipe,) = recipes
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.srt").write_text(SUBTITLES)
    captions = recipe[recipe.index("subtitles=") :]
    behind = (
        "scale=-2:1920,crop=1080:1920,gblur=20,lutyuv=16+(val-16)*0.6:128+(val-128)*0.6:128+(val-128)*0.6"
    )
    chain = f"split[a][b];[a]{behind}[a];[b]scale=1080:608[b];[a][b]overlay=0:656,{captions}"
    actual = after(recipe, "wide.h264")
    assert_near(actual, on_cpu(chain, "wide.h264"), 3)
    assert luma(actual, 1080, 1920)[0, 1300:].max() == 235


def test_picture_in_picture(recipes, tmp_path):
    (command,) = recipes
    run_ffmpeg("-i", CLIPS / "plain.h264", "-c", "copy", tmp_path / "camera.mp4")
    actual = encode(tmp_path, use_real_decoder(command), "wide.h264")
    main, inset = (("-i", tmp_path / name) for name in ("in.mp4", "camera.mp4"))
    graph = f"[0]scale=1920:1080[main];[1]scale=480:270[inset];[main][inset]overlay=1400:770,format={DECODED}"
    assert_near(actual, read_frames(*main, *inset, "-filter_complex", graph), 2)


def test_a_camera_wall(recipes, tmp_path):
    (command,) = recipes
    for index, clip in enumerate(("wide.h264", "plain.h264", "narrow.h264", "plain.h264"), 1):
        run_ffmpeg("-i", CLIPS / clip, "-c", "copy", tmp_path / f"{index}.mp4")
    actual = encode(tmp_path, use_real_decoder(command), "plain.h264")
    inputs = [word for index in range(1, 5) for word in ("-i", tmp_path / f"{index}.mp4")]
    tile = "scale=540*dar:540,setsar=1,pad=960:540:-1:-1"
    graph = "".join(f"[{index}]{tile}[t{index}];" for index in range(4))
    graph += f"[t0][t1][t2][t3]xstack=grid=2x2,fps=25,format={DECODED}"
    assert_near(actual, read_frames(*inputs, "-filter_complex", graph), 2)


def test_an_abr_ladder(recipes, tmp_path):
    (command,) = recipes
    run_command(tmp_path, use_real_decoder(command), "narrow.h264")
    for height in (1080, 720, 360):
        actual = read_frames("-i", tmp_path / f"{height}.mkv", "-c", "copy")
        scale = f"scale={height * 4 // 3}:{height}:out_color_matrix=bt709:out_range=tv,format=nv12"
        assert_near(actual, read_frames("-i", tmp_path / "in.mp4", "-vf", scale), 2)


def test_thumbnails(recipes, tmp_path):
    (command,) = recipes
    run_command(tmp_path, use_real_decoder(command), "wide.h264")
    (thumbnail,) = tmp_path.glob("*.jpg")
    expected = read_frames(*source("wide.h264")[:-1], "scale=320:180,format=bgr24")
    assert_near(cv2.imread(str(thumbnail)).tobytes(), expected, 5)


def test_hdr_to_sdr(recipes):
    (recipe,) = recipes
    clip = ("-i", CLIPS / "hdr.hevc", "-vf")
    assert read_frames(*clip, recipe) == read_frames(*clip, "tonemap_cuda=format=nv12")
    assert read_frames(*clip, recipe) != read_frames(*clip, f"{recipe}:out_transfer=smpte2084")


@needs_gpu
def test_the_mixed_library_recipe_deinterlaces():
    recipe, _ = SECTIONS["a_channel_from_a_mixed_library"]
    # Each field is brighter than the one before. bwdif weaves the fields of a still picture.
    combed = "color=s=1920x1080:d=0.12,format=yuv420p,geq=lum=40+60*N+30*mod(Y\\,2):cb=128,setfield=tff"
    frames = luma(read_frames("-filter_complex", f"{combed},{UP},{recipe},{DOWN}"), 1920, 1080)
    assert len(frames) == 3
    assert abs(np.diff(frames[:, 8:-8], axis=1)).max() <= 1


def test_hdr(recipes):
    (recipe,) = recipes
    samples = np.frombuffer(after(recipe, "deep.hevc", "p010le"), np.uint16).reshape(3240, 3840) >> 6
    assert (set(samples[:800].flat), set(samples[-400:].flat)) == ({64}, {512})


def test_model_input(recipes, tmp_path):
    recipe, program, rounding = recipes
    clip = CLIPS / "wide.h264"
    actual = read_frames(*NVDEC, "-i", clip, "-vf", recipe)
    names = {}
    exec(program, names)
    with mock.patch.dict(os.environ, WITH_FFMPEG):
        frames = np.stack(list(names["letterboxed"](clip)))
        with pytest.raises(RuntimeError):
            list(names["letterboxed"](tmp_path / "missing.mp4"))
    assert frames.shape == (FRAMES, 640, 640, 3)
    assert frames.tobytes() == actual
    assert {*frames[:, :140].flat, *frames[:, 500:].flat} == {114}
    reflected = "pad=160:96,fillborders=bottom=6:mode=reflect"
    assert after(rounding, "plain.h264") == on_cpu(reflected, "plain.h264")


def test_remove_black_borders(recipes):
    (recipe,) = recipes
    portrait = "crop=540:720,format=nv12"
    actual, expected = (
        read_frames(*source("wide.h264")[:-1], f"{chain},hwdownload,format=nv12")
        for chain in (
            f"{portrait},pad=1280:720:-1:-1,hwupload_cuda,{recipe}",
            f"{portrait},hwupload_cuda,pad_cuda=1920:1080:fit=contain:fill=blur",
        )
    )
    assert actual == expected


def test_focus_peaking(recipes):
    (recipe,) = recipes
    edges, plain = (luma(on_cpu(chain, "plain.h264"), 160, 90) for chain in ("sobel", "null"))
    assert (edges > 120).any()
    np.testing.assert_array_equal(
        luma(after(recipe, "plain.h264"), 160, 90), np.where(edges > 120, 81, plain)
    )


def test_sharpness_scores(recipes):
    (recipe,) = recipes
    *arguments, chain = source("plain.h264")
    log = run_ffmpeg(*arguments, f"{chain},hwupload_cuda,{recipe}", "-f", "null", "-", level="info").stderr
    expected = luma(on_cpu("sobel", "plain.h264"), 160, 90).mean()
    assert float(re.search(r"lavfi.sobel.mean=(\S+)", log)[1]) == pytest.approx(expected, abs=0.0005)


def test_drop_blurry_frames(recipes):
    (recipe,) = recipes
    for pixel_format in ("nv12", "p010le"):
        chain = f"gblur=30:enable=eq(n\\,1),format={pixel_format},hwupload_cuda,{recipe},showinfo=checksum=0"
        log = run_ffmpeg(
            "-i", CLIPS / "plain.h264", "-vf", f"setpts=N,{chain}", "-f", "null", "-", level="info"
        ).stderr
        assert re.findall(r" pts: *(\d+)", log) == ["0", "2"]


def test_a_controlnet_input_video(recipes):
    (recipe,) = recipes
    *arguments, chain = source("plain.h264")
    image, edges = (
        np.frombuffer(
            read_frames(*arguments, f"{chain},hwupload_cuda,{filters},hwdownload,format=bgr0"), np.uint8
        ).reshape(90, 160, 4)[..., :3]
        for filters in ("convert_cuda=bgr0", recipe)
    )
    assert edges.any()
    np.testing.assert_array_equal(edges, np.dstack([cv2.Canny(image, 100, 200)] * 3))


def test_si_and_ti_in_a_csv_file(recipes, tmp_path):
    (command,) = recipes
    run_command(tmp_path, command, "plain.h264")
    figures = (
        get_metadata("siti_cuda=edition=2022", f"lavfi.siti.{key}", *NVDEC, "-i", CLIPS / "plain.h264")
        for key in ("si", "ti")
    )
    lines = [f"{n},{si:.2f},{ti:.2f}" for n, si, ti in zip(range(FRAMES), *figures, strict=True)]
    assert (tmp_path / "siti.csv").read_text().splitlines() == ["frame,si,ti", *lines]


def test_two_classic_cuda_sobels(recipes):
    binary, mean = recipes
    padded = np.pad(luma(on_cpu("null", "plain.h264"), 160, 90)[0], 1)
    down, across = (
        padded[:-2] + 2 * padded[1:-1] + padded[2:],
        padded[:, :-2] + 2 * padded[:, 1:-1] + padded[:, 2:],
    )
    gx, gy = down[:, 2:] - down[:, :-2], across[2:] - across[:-2]
    np.testing.assert_array_equal(
        luma(after(binary, "plain.h264"), 158, 88)[0], 255 * (gx - gy > 20)[1:-1, 1:-1]
    )
    np.testing.assert_array_equal(
        luma(after(mean, "plain.h264"), 160, 90)[0], (abs(gx).clip(0, 255) + abs(gy).clip(0, 255)) // 2
    )
