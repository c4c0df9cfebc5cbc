"""Reads libavfilter/filters.ini, and makes the files that register what it lists."""

import shlex
from configparser import ConfigParser, ExtendedInterpolation, SectionProxy
from dataclasses import dataclass
from itertools import groupby, product
from pathlib import Path

DIRECTORY = Path(__file__).resolve().parent.parent / "libavfilter"
NOTICE = "Made from filters.ini by tools/filter_list.py."


@dataclass(frozen=True)
class Module:
    source: str
    variant: tuple[str, ...]

    @property
    def name(self) -> str:
        return "_".join(self.variant) or Path(self.source).stem


@dataclass(frozen=True)
class Part:
    name: str
    sources: list[Path]
    modules: list[Module]
    needs: list[str]

    @property
    def is_filter(self) -> bool:
        return self.name.endswith("_cuda")

    @property
    def switch(self) -> str:
        """An expression for make. A filter's own switch may also be on for FFmpeg's filter of its name."""
        own = f"$(CONFIG_{self.name.upper()}{'_FILTER' * self.is_filter})"
        return f"$(and $(CONFIG_CUDAVF),{own})" if self.is_filter else own


def read_variants(line: str) -> list[Module]:
    source, _, groups = line.partition(":")
    return [Module(source, words) for words in product(*(group.split() for group in groups.split(",")))]


def read_part(section: SectionProxy) -> Part:
    variant_lines = section.get("variants", "").strip().splitlines()
    return Part(
        section.name,
        [
            path.relative_to(DIRECTORY)
            for pattern in section["sources"].split()
            for path in sorted(DIRECTORY.glob(pattern))
        ],
        [Module(source, ()) for source in section.get("kernels", "").split()]
        + [module for line in variant_lines for module in read_variants(line)],
        section.get("needs", "").split(),
    )


def read_parts() -> list[Part]:
    parser = ConfigParser(interpolation=ExtendedInterpolation())
    parser.read(DIRECTORY / "filters.ini")
    return [read_part(parser[name]) for name in parser.sections()]


PARTS = read_parts()
FILTERS = sorted(part.name for part in PARTS if part.is_filter)
MODULES = [module for part in PARTS for module in part.modules]


def format_for_configure(untested: str) -> str:
    needs = {f"needs_of_{part.name}": " ".join(f"{need}_filter" for need in part.needs) for part in PARTS}
    variables = {"filters": " ".join(FILTERS), "untested": untested, **needs}
    return "".join(f"cudavf_{name}={shlex.quote(value)}\n" for name, value in variables.items())


def format_for_make() -> str:
    lines = [f"CUDAVF_FILTERS = {' '.join(FILTERS)}\n"]
    for part in PARTS:
        objects = [f"cudavf/{source.with_suffix('.o').as_posix()}" for source in part.sources]
        objects += [f"cudavf/generated/{module.name}.ptx.o" for module in part.modules]
        lines += [f"OBJS-{part.switch} += {name}\n" for name in objects]
    return "".join(lines)


def format_modules_header() -> str:
    text = "".join(
        f'extern "C" const unsigned char ff_{module.name}_ptx_data[];\n'
        f'extern "C" const unsigned ff_{module.name}_ptx_len;\n'
        for module in MODULES
    )
    for family, variants in groupby(
        (module for module in MODULES if module.variant), lambda module: module.variant[0]
    ):
        calls = " ".join(f"X({', '.join([module.name, *module.variant])})" for module in variants)
        text += f"#define FOR_EACH_VARIANT_OF_{family}(X) {calls}\n"
    return f"#pragma once\n{text}"


def format_module_source(module: Module) -> str:
    include = f'#include "kernels/{module.source}" // NOLINT(bugprone-suspicious-include)\n'
    if not module.variant:
        return include
    macros = f"#define NAME {module.name}\n#define VARIANT {', '.join(module.variant)}\n"
    return f"{macros}{include}#undef NAME\n#undef VARIANT\n"


def generate_files(filter_type: str, untested: str) -> dict[str, bytes]:
    """By their names in the directory `generated`. `filter_type` is the struct that allfilters.c declares,
    and `untested` FFmpeg's version if it is not a supported one."""
    c_files = {
        "declarations.h": "".join(f"extern const {filter_type} ff_vf_{name};\n" for name in FILTERS),
        "filters.h": f"#define FOR_EACH_CUDAVF_FILTER(X) {' '.join(f'X({name})' for name in FILTERS)}\n",
        "modules.h": format_modules_header(),
        "kernels.h": "".join(format_module_source(module) for module in MODULES),
    } | {f"{module.name}.cu": format_module_source(module) for module in MODULES}
    scripts = {"filters.sh": format_for_configure(untested), "objects.mak": format_for_make()}
    return {
        name: f"{comment} {NOTICE}\n{text}".encode()
        for comment, files in (("//", c_files), ("#", scripts))
        for name, text in files.items()
    }
