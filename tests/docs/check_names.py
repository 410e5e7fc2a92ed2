#!/usr/bin/env python3
"""check_names.py ROOT TICKLINE: the manual's commands, flags, make targets and API names exist."""

import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator

from manual import Page, finish, read_pages

FLAG = r"(?<![\w-])--[a-z][a-z0-9-]*"
INVOCATION = r"(?:^|\s|\()(?:[^\s=]*/)?tickline +([a-z]+)\b([^|;&]*)"
API_NAME = r"\b(?:TL_|tl_|TICKLINE_)\w*[A-Za-z0-9]\b(?!…)|(?<=tickline::)\w+"
# Those of other programs, where the prose names one without its program.
FOREIGN_FLAGS = {"--cap-add", "--no-libcall", "--toolchain", "--adapt", "--work-ms"}


class Product:
    def __init__(self, root: Path, tickline: str) -> None:
        def help_of(*command: str) -> str:
            return subprocess.check_output([tickline, *command, "--help"], text=True)

        listed = help_of().partition("Examples:")[0]
        self.flags = {
            command: {"--help", *re.findall(r"^  (?:-\w, )?(--\S+)", help_of(command), re.M)}
            for command in re.findall(r"^  ([a-z]+) ", listed, re.M)
        }
        self.targets = set(re.findall(r"^([a-z-]+):", (root / "Makefile").read_text(), re.M))
        sources = [root / "CMakeLists.txt", *root.glob("viewer/*.ts"), *root.glob("viewer/e2e/*")]
        for folder in ("include", "src", "cmake", "scripts", "bench", ".ci"):
            sources += (root / folder).rglob("*")
        sources += root.glob("tests/**/CMakeLists.txt")
        sources.append(root / "tests/survival/kills_test.cpp")  # The manual gives its settings.
        self.words = {
            word
            for path in sources
            if path.is_file()
            for word in re.findall(r"\w+", path.read_text(errors="replace"))
        }

    def faults_of_command(self, code: str) -> Iterator[str]:
        # Quoted text, and what follows `--` or a pipe, is not tickline's.
        code = re.sub(r"'[^']*'|\s#.*", "", code)
        for command, rest in re.findall(INVOCATION, code):
            if command not in self.flags:
                yield f"there is no command {command}"
                continue
            for flag in re.findall(FLAG, rest.partition(" -- ")[0]):
                if flag not in self.flags[command]:
                    yield f"{command} has no {flag}"
        for target in re.findall(r"^(?:sudo )?make ([a-z-]+)", code):
            if target not in self.targets:
                yield f"there is no make {target}"

    def faults_of_span(self, code: str) -> Iterator[str]:
        first_word = code.partition(" ")[0]
        yield from self.faults_of_command(f"tickline {code}" if first_word in self.flags else code)
        if re.match(FLAG, code):
            known = FOREIGN_FLAGS.union(*self.flags.values(), {"--version"})
            yield from (f"no command has {f}" for f in re.findall(FLAG, code) if f not in known)
        for name in re.findall(API_NAME, code):
            if name not in self.words:
                yield f"the sources have no {name}"


def shell_lines(page: Page) -> list[tuple[int, str]]:
    return [
        (block.line + offset, line)
        for block in page.blocks
        if block.language == "sh"
        for offset, line in enumerate(block.text.splitlines())
    ]


def main() -> None:
    root = Path(sys.argv[1])
    product = Product(root, sys.argv[2])
    faults: list[str] = []
    checked = 0
    for page in read_pages(root):
        for line, code in page.find(r"`([^`]+)`") + shell_lines(page):
            checked += 1
            found = product.faults_of_span(" ".join(code.split()))
            faults += [f"{page.path}:{line}: {fault}" for fault in found]
    finish(faults, checked, "pieces of code")


if __name__ == "__main__":
    main()
