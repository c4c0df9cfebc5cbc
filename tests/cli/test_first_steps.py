"""./run, as a newcomer calls it."""

import subprocess

from ffmpeg_cli import BUILD, CLIPS, ROOT, run_ffmpeg


def test_run_works_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to(ROOT / "run")
    subprocess.run(["./link", "export", "9.0", "a series"], cwd=tmp_path, check=True)
    assert (tmp_path / "a series/cudavf-series").is_file()


def test_the_demo_takes_a_name_with_a_colon(tmp_path):
    run_ffmpeg("-i", CLIPS / "plain.h264", "-c:v", "mpeg4", tmp_path / "a:b.ts")
    subprocess.run(
        [ROOT / "tools/demo", BUILD / "ffmpeg", tmp_path / "the demo", "a:b.ts"],
        cwd=tmp_path,
        check=True,
    )
    assert sorted(path.name for path in (tmp_path / "the demo").iterdir()) == [
        "before-and-after.png",
        "edges.mp4",
    ]
