"""./run add and ./run export, on the files of FFmpeg's tree that it reads."""

import os
import re
import shutil
import subprocess

import pytest

from add_to_ffmpeg import identify_branch, patch_files
from ffmpeg_cli import BRANCH, BUILD, ROOT
from filter_list import FILTERS
from series import BRANCHES, get_series, list_variants
from sources import FFMPEG


@pytest.fixture
def tree(tmp_path):
    tree = tmp_path / "ffmpeg"
    patches = "".join(path.read_text() for path in (ROOT / "patches").rglob("*.patch"))
    for name in {"RELEASE", *re.findall(r"^--- a/(\S+)", patches, re.MULTILINE)}:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(BUILD / "sources/ffmpeg" / name, tree / name)
    return tree


def run_add(tree, *options, **variables):
    return subprocess.run(
        [ROOT / "run", "add", tree, *options],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
    )


def stat_files(tree):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in tree.rglob("*") if path.is_file()}


def read_contents(tree):
    return {path: path.is_file() and path.read_bytes() for path in tree.rglob("*")}


def assert_rejected(tree, words, *options):
    before = stat_files(tree)
    result = run_add(tree, *options)
    assert result.returncode != 0
    assert words in result.stderr
    assert stat_files(tree) == before


def test_a_second_run_touches_nothing(tree):
    assert run_add(tree).returncode == 0
    once = stat_files(tree)
    assert tree / "libavfilter/cudavf/vf_pad_cuda.cpp" in once
    assert run_add(tree).returncode == 0
    assert stat_files(tree) == once


def test_a_patch_can_be_taken_out_again(tree):
    upload = tree / "libavfilter/vf_hwupload_cuda.c"
    stock = upload.read_text()
    run_add(tree, "--without", "0011-fast-transfers")
    without = upload.read_text()
    run_add(tree)
    assert upload.read_text() != without
    assert run_add(tree, "--without", "0011-fast-transfers").returncode == 0
    assert upload.read_text() == without
    names = ("0002-share-one-context", "0011-fast-transfers", "0014-upload-a-changing-stream")
    names += ("0038-insert-transfers-and-conversions",)
    run_add(tree, *(f"--without={name}" for name in names))
    assert upload.read_text() == stock


def test_the_manual_names_every_filter():
    manual = (BUILD / "ffmpeg-tree/doc/filters.texi").read_text()
    sections = " ".join(re.findall(r"^@section (.*)", manual, re.MULTILINE))
    assert [name for name in FILTERS if name not in sections] == []


def test_another_version_is_refused(tree):
    (tree / "RELEASE").write_text("6.1.2\n")
    assert_rejected(tree, "is FFmpeg 6.1.2. Supported versions: 7.1, 8.1, 9.0, 9.1")


def test_another_directory_is_refused(tree):
    (tree / "RELEASE").unlink()
    assert_rejected(tree, "is not an FFmpeg source tree")


def test_a_conflict_in_what_the_filters_need_changes_nothing(tree):
    (tree / "libavutil/hwcontext_cuda.c").write_text("rewritten\n")
    assert_rejected(tree, "The filters need 0026-hold-formats-for-download")


def test_a_fix_to_a_replaced_file_is_left_out_with_its_risk(tree):
    (tree / "libavfilter/vf_scale_cuda.c").write_text("rewritten\n")
    result = run_add(tree)
    assert result.returncode == 0
    only_for_9 = ["0030", "0031"] * BRANCH.startswith("9.")
    left_out = re.findall(r"Left out (\d+).* The risk: \w", result.stdout)
    assert left_out == ["0010", *only_for_9]
    assert "cudavf" in (tree / "libavfilter/vf_crop.c").read_text()


def test_a_change_that_ffmpeg_has_made_is_no_risk(tree):
    (tree / "libavfilter/vf_scale_cuda.c").write_text("out->crop_left   = 0;\n")
    output = run_add(tree).stdout
    assert "Skipped 0010-crop-once-in-scale-cuda: FFmpeg already has it." in output
    assert "Left out 0010" not in output


def test_a_tree_may_have_its_own_tonemap_cuda(tree):
    filters = tree / "libavfilter/allfilters.c"
    declaration = re.search(r"extern .* ff_vf_tonemap;\n", filters.read_text())[0]
    own = declaration.replace("tonemap", "tonemap_cuda")
    filters.write_text(filters.read_text().replace(declaration, declaration + own))
    assert run_add(tree).returncode == 0
    script = """source_path=$0; FILTER_LIST=tonemap_cuda_filter
        append() { name=$1; shift; eval "$name=\\"\\$$name $*\\""; }
        is_in() { value=$1; shift; case " $* " in *" $value "*) ;; *) false ;; esac; }
        . "$0/libavfilter/cudavf/configure.sh"; echo $FILTER_LIST"""
    listed = subprocess.run(["sh", "-c", script, tree], capture_output=True, text=True, check=True).stdout
    assert listed.split().count("tonemap_cuda_filter") == 1


def test_a_fix_goes_with_one_that_it_needs(tree):
    upload = tree / "libavfilter/vf_hwupload_cuda.c"
    upload.write_text(upload.read_text().replace("char buf[64]", "char buf[32]"))
    assert re.findall(r"Left out (\d+)", run_add(tree).stdout) == ["0002", "0011"]


def test_no_fix_is_left_out_of_a_supported_tree(tree):
    result = run_add(tree)
    assert result.returncode == 0
    assert "Left out" not in result.stdout


def test_the_others_apply_without_any_one_fix(tree):
    branch, _ = identify_branch(tree)
    for name in (patch.name for patch in get_series(branch) if not patch.is_needed):
        _, outcome = patch_files(tree, branch, get_series(branch, [name]))
        assert outcome.failed == [], name


def test_a_hunk_that_matches_twice_is_not_applied(tree):
    crop = tree / "libavfilter/vf_crop.c"
    content = crop.read_text() + "    s->y_pexpr = NULL;\n}\n"
    crop.write_text(content)
    assert "Left out 0016" in run_add(tree).stdout
    assert crop.read_text() == content


def test_every_fix_names_its_risk():
    patches = {
        patch for branch in BRANCHES for variants in list_variants(branch).values() for patch in variants
    }
    assert [fix for fix in patches if fix.list_files() and fix.is_needed == bool(fix.get_field("Risk"))] == []


def test_a_point_release_gets_the_variant_that_applies(tree):
    crop = tree / "libavfilter/vf_crop.c"
    flag = "    .flags_internal = FF_FILTER_FLAG_DYNAMIC_FRAME_SIZE"
    crop.write_text(re.sub(r"(= process_command,\n)};", rf"\1{flag},\n}};", crop.read_text()))
    assert "Left out" not in run_add(tree).stdout
    assert f"{flag} | FF_FILTER_FLAG_HWFRAME_AWARE" in crop.read_text()


@pytest.mark.parametrize("has_code", [False, True])
def test_a_fix_is_a_risk_only_if_the_tree_has_its_code(tree, has_code):
    (tree / "libavfilter/avfilter.c").write_text("ff_inlink_check_frame_params\n" * has_code)
    assert ("Left out 0045" in run_add(tree).stdout) == has_code


def test_a_newer_version_is_tried_and_marked(tree):
    for release in ("10.0", "9.2.1", "9.0.git", "8.0.git"):
        (tree / "RELEASE").write_text(f"{release}\n")
        result = run_add(tree)
        assert f"FFmpeg {release} is not a tested release. Using the series for master." in result.stdout
        assert "Left out" not in result.stdout or not BRANCH.startswith("9.")
        assert f"untested={release}" in (tree / "libavfilter/cudavf/generated/filters.sh").read_text()
        assert run_add(tree, "--remove").returncode == 0
    (tree / "configure").write_text("rewritten\n")
    assert_rejected(tree, "does not apply")


def test_removing_restores_every_byte(tree):
    before = read_contents(tree)
    assert_rejected(tree, "has not put the filters", "--remove")
    run_add(tree, "--without", "0011-fast-transfers")
    run_add(tree)
    (tree / "libavfilter/cudavf/vf_pad_cuda.o").touch()
    assert run_add(tree, "--remove").returncode == 0
    assert read_contents(tree) == before


def test_an_edit_to_our_lines_is_not_removed(tree):
    run_add(tree)
    crop = tree / "libavfilter/vf_crop.c"
    crop.write_text(crop.read_text().replace("ff_cuda_crop_close", "edited"))
    assert_rejected(tree, "have been edited", "--remove")


def test_missing_headers_are_named(tree):
    assert "need nv-codec-headers" in run_add(tree, PKG_CONFIG_LIBDIR="", PKG_CONFIG_PATH="").stdout
    assert "Now run ./configure" in run_add(tree, PKG_CONFIG_PATH=BUILD / "sources/nv-codec-headers").stdout


@pytest.mark.parametrize("by_branch", [False, True])
def test_an_exported_series_gives_the_same_tree(tree, by_branch):
    release = (tree / "RELEASE").read_text().strip()
    if by_branch and not (BRANCH in FFMPEG and FFMPEG[BRANCH].url.endswith(f"-{release}.tar.xz")):
        pytest.skip("a branch's series is that of one release")
    other, directory = shutil.copytree(tree, tree.parent / "other"), tree.parent / "patches"
    export = [ROOT / "run", "export", BRANCH if by_branch else tree, directory]
    for options in ([], ["--without", "0011-fast-transfers"]):
        subprocess.run([*export, *options], capture_output=True, check=True)
    names = (directory / "cudavf-series").read_text().split()
    assert names == sorted(path.name for path in directory.glob("*.patch"))
    for name in names:
        subprocess.run(["git", "apply", directory / name], cwd=other, check=True)
    run_add(tree, "--without", "0011-fast-transfers")
    compared = subprocess.run(["diff", "-r", "-xapplied", "-xfiles.txt", tree, other], check=False)
    assert compared.returncode == 0
