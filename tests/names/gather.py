"""Gathers the public names, where it can by asking the built product as a user would.

The keys of JSON depend on the data, so the answers in tests/fixtures hold those.
"""

import json
import re
import sqlite3
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

Names = dict[str, set[str]]
# A place, such as "command stats", and names that it has.
Found = Iterator[tuple[str, Iterable[str]]]

ROOT = Path(__file__).resolve().parents[2]

# Macros, enumerators, functions, and three ways to name a type.
DECLARATIONS = (
    r"^#define (\w+)",
    r"\b(TL_\w+) = ",
    r"^\w[\w:<>* ]* (\w+)\(",
    r"^(?:typedef )?(?:class|struct|enum) (?:TL_IMPL_\w+ )?(\w+)",
    r"^using (\w+) =",
    r"^typedef .*\(\*(\w+)\)",
)
INTERNAL_PREFIXES = ("tl_impl", "TL_IMPL", "TICKLINE_")


class Tickline:
    def __init__(self, build: Path) -> None:
        self.path = build / "bin/tickline"

    def output(self, *words: str | Path) -> str:
        result = subprocess.run([self.path, *words], text=True, capture_output=True)
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        return result.stdout

    def refusal(self, *words: str | Path) -> str:
        return subprocess.run([self.path, *words], text=True, capture_output=True).stderr


def listed(refusal: str, lead: str) -> list[str]:
    """The names that a refusal offers in place of an unknown one."""
    return [name for name in re.findall(r"[\w-]+", refusal.split(lead)[1]) if name != "none"]


def command_names(tickline: Tickline) -> Found:
    commands = re.findall(r"^  (\w+)  ", tickline.output("--help"), re.MULTILINE)
    yield "commands", commands
    for command in commands:
        options = tickline.output(command, "--help").split("\nExamples:")[0]
        spellings = re.findall(r"^  (?:(-\w), )?(--[\w-]+)", options, re.MULTILINE)
        yield f"command {command}", [flag for pair in spellings for flag in pair if flag]


def table_names(tickline: Tickline, capture: Path) -> Found:
    """An export has the public tables, and none of those that store blocks."""
    rows = capture.with_suffix(".db")
    tickline.output("export", capture, "--format", "sqlite", "-o", rows)
    with closing(sqlite3.connect(rows)) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            columns = database.execute(f"PRAGMA table_info({table})")
            yield f"table {table}", [column[1] for column in columns]


def route_names(tickline: Tickline, capture: Path) -> Found:
    command: list[str | Path] = [tickline.path, "view", capture, "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            address = urlsplit(server.stdout.readline()).netloc

            def refusal(target: str) -> str:
                with closing(HTTPConnection(address)) as connection:
                    connection.request("GET", f"/api/v1/{target}")
                    return str(json.load(connection.getresponse())["error"])

            routes = listed(refusal("unknown"), "there are")
            yield "routes", routes
            for route in routes:
                yield f"route {route}", listed(refusal(f"{route}?unknown=1"), "takes")
        finally:
            server.terminate()


def budget_names(tickline: Tickline, capture: Path) -> Found:
    def refusal(budgets: str) -> str:
        file = capture.with_suffix(".toml")
        file.write_text(budgets)
        return tickline.refusal("check", capture, "--budgets", file)

    yield "budgets", listed(refusal("unknown = 1"), "takes")
    for kind in listed(refusal("[[unknown]]"), "there are"):
        yield f"budget {kind}", listed(refusal(f"[[{kind}]]\nunknown = 1"), "takes")


def header_names() -> Found:
    include = ROOT / "include"
    for header in include.rglob("*.h*"):
        if "detail" in header.relative_to(include).parts:
            continue
        code = re.sub(r"(?s)namespace detail \{.*?// namespace detail", "", header.read_text())
        code = re.sub(r"//.*", "", code)
        undefined = set(re.findall(r"#undef (\w+)", code))
        for declaration in DECLARATIONS:
            names = set(re.findall(declaration, code, re.MULTILINE)) - undefined
            public = [name for name in names if not name.startswith(INTERNAL_PREFIXES)]
            yield f"header {header.relative_to(include)}", public


def variable_names(build: Path) -> Found:
    library = next(build.rglob("libtickline.a")).read_bytes()
    names = {name.decode() for name in re.findall(rb"(?<! )(TICKLINE_[A-Z_]+)\0", library)}
    yield "variables", names - {"TICKLINE_AUTO"}  # Only `record --auto` sets that.


def gather(build: Path) -> Names:
    tickline = Tickline(build)
    names: Names = defaultdict(set)
    with tempfile.TemporaryDirectory() as temporary:
        trace = Path(temporary) / "small.json"
        trace.write_text('[{"ph": "X", "name": "step", "pid": 1, "tid": 1, "ts": 0, "dur": 1}]')
        capture = trace.with_suffix(".tickline")
        tickline.output("import", trace, "-o", capture)
        for found in (
            command_names(tickline),
            table_names(tickline, capture),
            route_names(tickline, capture),
            budget_names(tickline, capture),
            header_names(),
            variable_names(build),
        ):
            for place, more in found:
                names[place].update(more)
    return {place: found_there for place, found_there in names.items() if found_there}
