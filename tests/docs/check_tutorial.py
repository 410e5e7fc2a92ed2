#!/usr/bin/env python3
"""check_tutorial.py BUILD: follows docs/tutorial.md with that build, installed elsewhere.

A `diff` block edits the game, a `toml` block is the file of budgets, an `sh` block is run, and a
`text` block is what the command before it printed, with `...` for what is left out.
"""

import os
import re
import signal
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from manual import Block, Page, finish

TUTORIAL = Path(__file__).resolve().parents[2] / "docs/tutorial.md"


class Untrue(Exception):
    pass


def edit(source: Path, diff: str) -> None:
    lines = diff.splitlines(keepends=True)
    old = "".join(line[1:] for line in lines if line[0] != "+")
    new = "".join(line[1:] for line in lines if line[0] != "-")
    text = source.read_text()
    if text.count(old) != 1:
        raise Untrue(f"the game has {text.count(old)} places for this change")
    source.write_text(text.replace(old, new))


def view(command: str) -> None:
    with subprocess.Popen([*command.split(), "--no-open"], stdout=subprocess.PIPE) as viewer:
        assert viewer.stdout is not None
        url = viewer.stdout.readline().decode().strip()
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(f"{url}api/v1/frames").close()
        finally:
            viewer.send_signal(signal.SIGTERM)


def run(command: str) -> str:
    result = subprocess.run(["sh", "-c", command], capture_output=True, encoding="utf-8")
    if result.returncode != (1 if command.endswith("# fails") else 0):
        raise Untrue(f"{command} exited with {result.returncode}\n{result.stdout}{result.stderr}")
    return result.stdout


def wording(text: str) -> str:
    """Without the figures and their alignment, which differ from run to run."""
    return " ".join(re.sub(r"\d[\d.,]*(%| [mun]?s\b)?", "N", text).split())


def compare(command: str, shown: str, printed: str) -> None:
    lines = [line for line in shown.splitlines() if line != "..."]
    missing = [line for line in lines if wording(line) not in wording(printed)]
    if missing:
        raise Untrue(f"{command} did not print {missing}, but:\n{printed}")


def follow(blocks: list[Block]) -> list[str]:
    command = printed = ""
    for block in blocks:
        try:
            if block.language == "diff":
                edit(Path("stutter.cpp"), block.text)
            elif block.language == "toml":
                Path("tickline-budgets.toml").write_text(block.text)
            elif block.language == "text":
                compare(command, block.text, printed)
            elif block.text.startswith("tickline view"):
                view(block.text)
            else:
                for command in block.text.splitlines():
                    printed = run(command)
        except Untrue as fault:
            return [f"{TUTORIAL}:{block.line}: {fault}"]
    return []


def main() -> None:
    blocks = Page(TUTORIAL).blocks
    with tempfile.TemporaryDirectory() as folder:
        prefix = f"{folder}/prefix"
        subprocess.check_output(["cmake", "--install", sys.argv[1], "--prefix", prefix])
        os.environ["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
        os.environ["PKG_CONFIG_PATH"] = f"{prefix}/lib/pkgconfig"
        os.chdir(folder)
        faults = follow(blocks)
    finish(faults, len(blocks), "steps")


if __name__ == "__main__":
    main()
