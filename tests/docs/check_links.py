#!/usr/bin/env python3
"""check_links.py ROOT: every link and anchor resolves, and the README leads to every page."""

import re
import sys
from collections import Counter
from pathlib import Path

from manual import Page, finish, read_pages


def anchors(page: Page) -> set[str]:
    """As GitHub makes them: a heading that comes again gets -1, -2, …"""
    headings = Counter(
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        for _, title in page.find(r"^#+ (.*)$")
    )
    return {
        f"{name}-{repeat}" if repeat else name
        for name, count in headings.items()
        for repeat in range(count)
    }


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    pages = {page.path: page for page in read_pages(root)}
    faults: list[str] = []
    leads_to: dict[Path, set[Path]] = {path: set() for path in pages}
    checked = 0
    for page in pages.values():
        for line, link in page.find(r"\]\((?!https?:)([^)\s]+)\)"):
            checked += 1
            name, _, anchor = link.partition("#")
            target = (page.path.parent / name).resolve() if name else page.path
            leads_to[page.path].add(target)
            if not target.exists():
                faults.append(f"{page.path}:{line}: there is no {name}")
            elif anchor and (target not in pages or anchor not in anchors(pages[target])):
                faults.append(f"{page.path}:{line}: there is no heading for {link}")

    reached = {root / "README.md"}
    while further := {to for path in reached for to in leads_to.get(path, ())} - reached:
        reached |= further
    faults += [f"{path}: no links lead here from the README" for path in pages.keys() - reached]
    finish(faults, checked, "links")


if __name__ == "__main__":
    main()
