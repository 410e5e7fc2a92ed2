#!/usr/bin/env python3
"""Runs clang-tidy over a build's sources, and skips those that were clean and have not changed.

A clean result is remembered outside the checkout, under a hash of all that could change it: the
tool's version, the configuration, the flags and every included file. No key holds the checkout's
path, so all checkouts share the cache.
"""

import argparse
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

# From this version on it skips system headers, which halves its time.
CLANG_TIDY = "clang-tidy-22"
# Flags that only GCC knows, or that would make Clang's own warnings fatal.
DROPPED_FLAGS = ("-mtls-dialect=", "-fno-instrument-functions", "-Werror")
# Parsing only the templates that a file uses saves a fifth of the time.
CXX_FLAGS = ("-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20")
CACHE_LIFE_SECONDS = 30 * 24 * 3600


class Outcome(Enum):
    CACHED = "unchanged"
    CLEAN = "clean"
    FAILED = "failed"


@dataclass(frozen=True)
class Unit:
    file: Path
    folder: Path
    compiler: str
    flags: tuple[str, ...]
    target: str | None


def read_units(build: Path, root: Path, target: str | None) -> list[Unit]:
    """Returns each of the checkout's own sources once, with the first command that compiles it."""
    units: dict[Path, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"])
        if not file.resolve().is_relative_to(root) or file.resolve().is_relative_to(build):
            continue
        compiler, *words = shlex.split(entry["command"])
        for option in ("-o", "-c"):
            del words[words.index(option) : words.index(option) + 2]
        flags = tuple(word for word in words if not word.startswith(DROPPED_FLAGS))
        units.setdefault(file, Unit(file, Path(entry["directory"]), compiler, flags, target))
    return list(units.values())


@functools.cache
def content_hash(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@functools.cache
def tool_version() -> str:
    text = subprocess.check_output([CLANG_TIDY, "--version"], text=True)
    return "".join(line for line in text.splitlines() if "Host CPU" not in line)


def cache_key(unit: Unit, root: Path) -> str | None:
    """Returns None if the file cannot be preprocessed; clang-tidy then says why."""
    command = [unit.compiler, *unit.flags, "-M", "-MT", "unit", str(unit.file)]
    rule = subprocess.run(command, cwd=unit.folder, capture_output=True, text=True)
    if rule.returncode != 0:
        return None
    inputs = [unit.folder / name for name in shlex.split(rule.stdout.replace("\\\n", " "))[1:]]
    inputs += filter(Path.exists, (folder / ".clang-tidy" for folder in unit.file.parents))
    parts = [tool_version(), content_hash(Path(__file__)), unit.target or "", *unit.flags]
    parts += (f"{file} {content_hash(file)}" for file in inputs)
    return hashlib.sha256("\n".join(parts).replace(str(root), "").encode()).hexdigest()


def check(unit: Unit, root: Path, cache: Path) -> Outcome:
    key = cache_key(unit, root)
    if key and (cache / key).exists():
        (cache / key).touch()
        return Outcome.CACHED
    command = [CLANG_TIDY, "--quiet", str(unit.file), "--", *unit.flags]
    command += CXX_FLAGS if unit.file.suffix == ".cpp" else ()
    command += [f"--target={unit.target}"] if unit.target else []
    result = subprocess.run(command, cwd=unit.folder, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
        return Outcome.FAILED
    if key:
        (cache / key).touch()
    return Outcome.CLEAN


def open_cache() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tickline/clang-tidy"
    cache.mkdir(parents=True, exist_ok=True)
    for entry in cache.iterdir():
        if entry.stat().st_mtime < time.time() - CACHE_LIFE_SECONDS:
            entry.unlink(missing_ok=True)
    return cache


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with compile_commands.json")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--target", help="the triple of a cross build")
    parser.add_argument("--root", type=Path, default=Path(__file__).parent.parent)
    arguments = parser.parse_args()

    root = arguments.root.resolve()
    wanted = [path.resolve() for path in arguments.paths] or [root]
    units = [
        unit
        for unit in read_units(arguments.build.resolve(), root, arguments.target)
        if any(unit.file.resolve().is_relative_to(path) for path in wanted)
    ]
    if not units:
        print("clang-tidy: the build compiles none of these files", file=sys.stderr)
        return 1

    cache = open_cache()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = list(pool.map(lambda unit: check(unit, root, cache), units))
    print("clang-tidy:", ", ".join(f"{outcomes.count(kind)} {kind.value}" for kind in Outcome))
    return 1 if Outcome.FAILED in outcomes else 0


if __name__ == "__main__":
    sys.exit(main())
