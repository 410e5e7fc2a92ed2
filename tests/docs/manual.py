"""Reads the manual's Markdown pages."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, NoReturn

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int  # Of its text's first line.


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        self.blocks = [
            Block(match[1], match[2], self.text.count("\n", 0, match.start(2)) + 1)
            for match in FENCE.finditer(self.text)
        ]
        # Without the blocks, but with their lines.
        self.prose = FENCE.sub(lambda match: "\n" * match[0].count("\n"), self.text)

    def find(self, pattern: str) -> list[tuple[int, str]]:
        """The line and the first group of each match in the prose."""
        return [
            (self.prose.count("\n", 0, match.start()) + 1, match[1])
            for match in re.finditer(pattern, self.prose, re.MULTILINE)
        ]


def read_pages(root: Path) -> list[Page]:
    patterns = ("*.md", "docs/*.md", "examples/*/*.md")
    return [Page(path.resolve()) for pattern in patterns for path in sorted(root.glob(pattern))]


def finish(faults: Iterable[str], checked: int, what: str) -> NoReturn:
    """Fails also if nothing was checked, since the pages were then misread."""
    found = list(faults)
    print(*found, f"{checked} {what}, {len(found)} faults", sep="\n")
    sys.exit(1 if found or checked == 0 else 0)
