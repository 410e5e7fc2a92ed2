#!/usr/bin/env python3
"""Fails on an #include that crosses Tickline's layers the wrong way, or a type defined twice."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

TOOLS = {"context", "model", "store", "sql", "record", "formats", "analysis", "reports"}

# What each layer may include besides itself. "include" is the public API.
MAY_INCLUDE: dict[str, set[str]] = {
    "include": set(),
    "wire": {"include"},
    "context": set(),
    "runtime": {"include", "wire", "context"},
    "preload": {"include", "context"},
    "model": set(),
    "store": {"model"},
    "sql": {"model", "store"},
    "record": {"wire", "context", "model"},
    "formats": {"model", "store", "record"},
    "analysis": {"model", "store", "context"},
    "reports": {"analysis", "sql", "model", "store", "context"},
    "server": TOOLS,
    "cli": TOOLS | {"server"},
    "examples": {"include"},
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
NAMESPACE = re.compile(r"^namespace ([\w:]+) \{", re.MULTILINE)
TYPE = re.compile(r"^(?:struct|class|enum class) (\w+)(?: final)?(?: :[^;{]*)? \{", re.MULTILINE)
SOURCE_SUFFIXES = {".c", ".h", ".cpp", ".hpp", ".inc"}


def layer_of(root: Path, file: Path) -> str:
    parts = Path(os.path.relpath(file, root)).parts
    return parts[1] if parts[0] == "src" else parts[0]


def resolve(root: Path, source: Path, name: str) -> Path | None:
    """Returns the project's file that an include names, or None for a library's."""
    for folder in (source.parent, root / "src", root / "include", root / "tests", root):
        if (folder / name).is_file():
            return folder / name
    return None


def faults_in(root: Path, source: Path) -> Iterator[str]:
    layer = layer_of(root, source)
    where = source.relative_to(root)
    if layer not in MAY_INCLUDE:
        yield f"{where}: '{layer}' is not a layer in {Path(__file__).name}"
        return
    for number, line in enumerate(source.read_text(errors="replace").splitlines(), start=1):
        match = INCLUDE.match(line)
        target = resolve(root, source, match[1]) if match else None
        if target and layer_of(root, target) not in MAY_INCLUDE[layer] | {layer}:
            yield f"{where}:{number}: {layer} may not include {layer_of(root, target)}"


def types_defined_twice(root: Path, sources: list[Path]) -> Iterator[str]:
    """The linker would silently keep one std::vector<T>::push_back for both."""
    homes: dict[str, Path] = {}
    for source in sources:
        where = source.relative_to(root)
        text = source.read_text(errors="replace")
        namespace = NAMESPACE.search(text)
        if where.parts[0] != "src" or source.suffix != ".hpp" or not namespace:
            continue
        for name in TYPE.findall(text):
            home = homes.setdefault(f"{namespace[1]}::{name}", where)
            if home != where:
                yield f"{where}: {namespace[1]}::{name} is also defined in {home}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).parent.parent)
    root = parser.parse_args().root.resolve()

    sources = sorted(
        file
        for folder in ("include", "src", "examples")
        for file in (root / folder).rglob("*")
        if file.suffix in SOURCE_SUFFIXES
    )
    faults = [fault for source in sources for fault in faults_in(root, source)]
    faults.extend(types_defined_twice(root, sources))
    if not sources:
        faults.append(f"{root}: no source files")
    for fault in faults:
        print(fault, file=sys.stderr)
    print(f"layers: {len(sources)} files, {len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
