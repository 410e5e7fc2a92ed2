#!/usr/bin/env python3
"""Fails if a name in released.txt is gone from the product. With --add, lists the new ones too."""

import argparse
import sys
import textwrap
from pathlib import Path

sys.dont_write_bytecode = True

from gather import Names, gather

RELEASED = Path(__file__).with_name("released.txt")
PREAMBLE = "# Released public names, by where they are. Only `check.py BUILD --add` changes this.\n"


def read_names(path: Path) -> Names:
    """A place is a line of its own, and its names follow on indented lines."""
    names: Names = {}
    place = ""
    for line in path.read_text().splitlines():
        if line.startswith(" "):
            names[place].update(line.split())
        elif line and not line.startswith("#"):
            place = line
            names[place] = set()
    return names


def write_names(path: Path, names: Names) -> None:
    wrapper = textwrap.TextWrapper(100, "  ", "  ", break_on_hyphens=False, break_long_words=False)
    lines = [PREAMBLE]
    for place in sorted(names):
        lines += [place, *wrapper.wrap(" ".join(sorted(names[place])))]
    path.write_text("\n".join(lines) + "\n")


def lacking(names: Names, wanted: Names) -> list[str]:
    return [
        f"{place}: {name}"
        for place in sorted(wanted)
        for name in sorted(wanted[place] - names.get(place, set()))
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder, such as build/dev")
    parser.add_argument("--add", action="store_true", help="before a release")
    options = parser.parse_args()

    released = read_names(RELEASED)
    current = gather(options.build.resolve())
    gone = lacking(current, released)
    for name in gone:
        print(f"a released name is gone from {name}", file=sys.stderr)
    if gone:
        return 1
    if options.add:
        write_names(RELEASED, current)
        released = current
    count = sum(len(names) for names in released.values())
    print(f"{count} released names are there, and {len(lacking(released, current))} new ones")
    return 0


if __name__ == "__main__":
    sys.exit(main())
