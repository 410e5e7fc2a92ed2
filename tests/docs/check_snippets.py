#!/usr/bin/env python3
"""check_snippets.py ROOT [PAGE.md…]: the manual's C and C++ compiles.

A snippet may mix definitions and statements; the statements go into a function. It has the
includes of its page so far, and then reader.h, which declares what stands for the reader's code.
"""

import re
import subprocess
import sys
from pathlib import Path

from manual import Block, Page, finish, read_pages

COMPILERS = {"c": ["cc", "-xc", "-std=gnu99"], "cpp": ["c++", "-xc++", "-std=c++20"]}
FUNCTION = re.compile(r"(?!(if|for|while|switch)\b)\w[\w:<>*& ]* [\w:*]+\(.*\) \{")
DECLARATION = re.compile(r"(TL_GROUP\w*|TL_STAT|TL_STAT_IN_POOL|DE(CLARE|FINE)_\w+)\(")


def program(page: Page, block: Block) -> str:
    earlier = [b for b in page.blocks if b.language == block.language and b.line < block.line]
    head = re.findall(r"^#include.*", "".join(b.text for b in earlier), re.MULTILINE)
    if "#include" in block.text:
        head = []
    elif not head:
        head = [f"#include <tickline/tickline.{'hpp' if 'tickline::' in block.text else 'h'}>"]

    outside: list[str] = []
    inside: list[str] = []
    is_in_function = False
    lines = block.text.splitlines()
    for index, line in enumerate(lines):
        is_in_function = is_in_function or FUNCTION.match(line) is not None
        if any(later.startswith("#include") for later in lines[index:]):
            part = head
        else:
            part = outside if is_in_function or DECLARATION.match(line) else inside
        part += [f'#line {block.line + index} "{page.path}"', line]
        is_in_function = is_in_function and line != "}"
    return "\n".join([*head, '#include "reader.h"', *outside, "void snippet(void) {", *inside, "}"])


def main() -> None:
    root = Path(sys.argv[1])
    faults: list[str] = []
    checked = 0
    for page in read_pages(root):
        if sys.argv[2:] and page.path.name not in sys.argv[2:]:
            continue
        for block in page.blocks:
            if block.language not in COMPILERS:
                continue
            checked += 1
            page_name = re.sub(r"\W", "_", page.path.stem.upper())
            command = [*COMPILERS[block.language], "-fsyntax-only", "-Wall", "-Werror"]
            command += ["-Wno-unused", "-fmax-errors=3", f"-DPAGE_{page_name}"]
            command += [f"-I{Path(__file__).parent}"]
            command += [f"-I{root}/include", f"-I{root}/include/tickline/compat", "-"]
            result = subprocess.run(
                command, input=program(page, block), encoding="utf-8", stderr=subprocess.PIPE
            )
            if result.returncode != 0:
                faults.append(f"{page.path}:{block.line}: it does not compile\n{result.stderr}")
    finish(faults, checked, "snippets")


if __name__ == "__main__":
    main()
