"""Turns the benchmark's rows into Markdown tables and a chart."""

from collections import defaultdict

from commands import Row

COPY = "device copy"
Grid = dict[str, dict[str, Row]]


def format_number(value: object) -> str:
    if not isinstance(value, int | float):
        return "skipped"
    return f"{value:,.1f}" if value < 200 else f"{value:,.0f}"


def get_time(row: Row) -> float | None:
    """On the GPU where that can be measured alone, else on the clock."""
    value = row.get("gpu") or row["wall"]
    return value if isinstance(value, int | float) else None


def group_rows(rows: list[Row], group: str) -> Grid:
    cases: Grid = defaultdict(dict)
    for row in rows:
        if row["group"] == group:
            cases[f"{row.get('format', '')} {row['case']}".strip()][str(row["who"])] = row
    return cases


def format_table(title: str, header: list[str], lines: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    table = "".join(f"| {' | '.join(cells)} |\n" for cells in (header, rule, *lines))
    return f"### {title}\n\n{table}\n" if lines else ""


def format_cell(results: dict[str, Row], who: str, expected: bool) -> str:
    if who not in results:
        return "skipped" if expected else ""
    row = results[who]
    time, copy = get_time(row), get_time(results[COPY]) if COPY in results else None
    if time and copy and who not in (COPY, "stock", "NPP", "memset + memcpy"):
        return f"{format_number(time)} ({time / copy:.2f}x)"
    return format_number(time) + (f" ({format_number(row['cpu'])})" if row.get("cpu") else "")


def format_by_case(title: str, cases: Grid, optional: tuple[str, ...] = ()) -> str:
    """A peer in `optional` that has no result at all is shown as skipped."""
    present = list(dict.fromkeys(who for results in cases.values() for who in results))
    absent = [who for who in optional if who not in present]
    lines = [
        [case, *(format_cell(results, who, who in absent) for who in present + absent)]
        for case, results in cases.items()
    ]
    return format_table(title, ["", *present, *absent], lines)


def format_by_variant(title: str, cases: Grid) -> str:
    variants = dict.fromkeys(who for results in cases.values() for who in results)
    return format_table(
        title,
        ["", *cases],
        [[who, *(format_cell(results, who, False) for results in cases.values())] for who in variants],
    )


def format_by_column(title: str, rows: list[Row], label: str, columns: list[str]) -> str:
    return format_table(
        title,
        ["", *columns],
        [[str(row[label]), *(format_number(row[name]) for name in columns)] for row in rows],
    )


def format_tables(machine: str, rows: list[Row]) -> str:
    def select_rows(group: str) -> list[Row]:
        return [row for row in rows if row["group"] == group]

    return f"{machine}. Microseconds a frame; (0.90x) is the ratio to the device copy.\n\n" + "".join(
        (
            format_by_case("Pad", group_rows(rows, "pad"), ("NPP",)),
            format_by_case("Sobel", group_rows(rows, "sobel"), ("NPP",)),
            format_by_variant("Modes and operators", group_rows(rows, "modes")),
            format_by_case("Fit, beside stock scale_cuda and pad_cuda", group_rows(rows, "fit")),
            format_by_variant("Padding and crop", group_rows(rows, "bars")),
            format_by_case("Rotate", group_rows(rows, "rotate")),
            format_by_case("Zoom, and unaligned sources", group_rows(rows, "zoom")),
            format_by_case("Convert", group_rows(rows, "convert"), ("NPP",)),
            format_by_case("Tone mapping", group_rows(rows, "tonemap")),
            format_by_case("Canny", group_rows(rows, "canny"), ("NPP",)),
            format_by_case("SI and TI", group_rows(rows, "siti"), ("NPP",)),
            format_by_case("Border detection", group_rows(rows, "cropdetect")),
            format_by_variant("Every filter on other sizes", group_rows(rows, "sweep")),
            format_by_case("PyAV and PyTorch", group_rows(rows, "python")),
            format_by_column("Limits and host time", select_rows("limits"), "who", ["gpu", "host", "wall"]),
            format_by_variant("Start-up", group_rows(rows, "start-up")),
            format_by_variant("ffmpeg, resident frames (CPU time)", group_rows(rows, "resident")),
            format_by_case("ffmpeg, with transfers (CPU time)", group_rows(rows, "transfers")),
            format_by_case("ffmpeg, where pinning gains least (CPU time)", group_rows(rows, "worst cases")),
            format_by_case("ffmpeg, rotating and converting (CPU time)", group_rows(rows, "pipelines")),
            format_by_case("ffmpeg, HDR to SDR (CPU time)", group_rows(rows, "hdr")),
            format_by_case("ffmpeg, compositing (CPU time)", group_rows(rows, "compositing")),
            format_by_case("ffmpeg, automatic transfers (CPU time)", group_rows(rows, "automatic")),
            format_by_case("ffmpeg, in real time (CPU time)", group_rows(rows, "real time")),
            format_by_variant("ffmpeg, behind NVDEC (CPU time)", group_rows(rows, "nvdec")),
            format_by_variant("ffmpeg, behind NVDEC on a shared GPU (CPU time)", group_rows(rows, "shared")),
            format_by_column(
                "Preemption",
                select_rows("preemption"),
                "case",
                ["quantum", "frame", "suspensions", "longest launch", "median wait", "99% wait", "idle wait"],
            ),
        )
    )


def draw_chart(machine: str, rows: list[Row]) -> str | None:
    """4K NV12 on the GPU. None if its rows were not run."""
    pad = group_rows(rows, "pad").get("nv12 3840x1600 in 3840x2160", {})
    sobel = group_rows(rows, "sobel").get("nv12 3840x2160", {})
    selected = (
        ("device copy", pad.get(COPY), "#999"),
        ("pad_cuda", pad.get("ours"), "#2a7"),
        ("memset + memcpy", pad.get("memset + memcpy"), "#58c"),
        ("stock pad_cuda", pad.get("stock"), "#58c"),
        ("NPP CopyConstBorder", pad.get("NPP"), "#58c"),
        ("sobel_cuda, all planes", sobel.get("sobel_cuda"), "#2a7"),
        ("sobel_cuda, luma", sobel.get("sobel_cuda=planes=1"), "#2a7"),
        ("NPP Sobel, luma", sobel.get("NPP"), "#58c"),
    )
    bars = [(label, time, color) for label, row, color in selected if row and (time := get_time(row))]
    if not pad or not sobel:
        return None
    scale = 400 / max(time for _, time, _ in bars)
    shapes = "".join(
        f'<text x="170" y="{y + 14}" text-anchor="end">{label}</text>'
        f'<rect x="180" y="{y}" width="{time * scale:.0f}" height="20" fill="{color}"/>'
        f'<text x="{186 + time * scale:.0f}" y="{y + 14}">{time:.1f}</text>\n'
        for y, (label, time, color) in zip(range(40, 1000, 26), bars, strict=False)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{50 + 26 * len(bars)}" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        f'<text x="10" y="22">Microseconds a 4K NV12 frame. {machine}</text>\n{shapes}</svg>\n'
    )
