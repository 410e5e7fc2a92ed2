"""Records a program of another platform with this machine's `tickline`."""

import json
import os
import signal
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from machines import ROOT, TIMEOUT_SECONDS, Machine, check

TICKLINE = os.environ.get("TICKLINE", str(ROOT / "build/dev/bin/tickline"))


@dataclass
class Capture:
    file: Path
    output: str = ""  # The program's.

    def rows(self, query: str) -> list[tuple[Any, ...]]:
        text = check(TICKLINE, "sql", "--json", self.file, query)
        return [tuple(row.values()) for row in json.loads(text)]

    def column(self, query: str) -> list[Any]:
        return [row[0] for row in self.rows(query)]

    def warnings(self) -> list[str]:
        return self.column("SELECT code FROM warnings ORDER BY code")

    def zones(self) -> dict[str, int]:
        """Counts them by "thread: parent > zone"."""
        rows = self.rows("""
            WITH z AS MATERIALIZED (
              SELECT track_id, zone_index, parent_index, coalesce(label, name) AS name FROM zones)
            SELECT coalesce(nullif(t.name, '') || ': ', '') || coalesce(p.name || ' > ', '')
              || z.name, count(*)
            FROM z JOIN tracks t ON t.id = z.track_id
            LEFT JOIN z p ON p.track_id = z.track_id AND p.zone_index = z.parent_index
            GROUP BY 1""")
        return {row[0]: row[1] for row in rows}


class RecordingTest(unittest.TestCase):
    machine: ClassVar[Machine]
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.machine.boot()
        cls.addClassCleanup(cls.machine.shut_down)

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="tickline-platforms-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.capture = self.folder / "test.tickline"
        self.spool = self.folder / "spool"

    def start(self, command: Sequence[str], **variables: str) -> subprocess.Popen[str]:
        process = self.machine.start(command, variables)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: subprocess.Popen[str], complaint: str = "^$") -> str:
        output, errors = process.communicate(timeout=TIMEOUT_SECONDS)
        self.assertEqual(process.returncode, 0, errors)
        self.assertRegex(errors, complaint)
        return output

    def execute(self, command: Sequence[str], **variables: str) -> str:
        return self.finish(self.start(command, **variables))

    def start_spooling(self, command: Sequence[str], **variables: str) -> subprocess.Popen[str]:
        return self.start(command, TICKLINE_SPOOL=self.machine.path(self.spool), **variables)

    def imported(self, output: str = "") -> Capture:
        check(TICKLINE, "import", "--force", "-o", self.capture, *self.spool.glob("*.tlspool"))
        return Capture(self.capture, output)

    def through_spool(self, command: Sequence[str], **variables: str) -> Capture:
        return self.imported(self.finish(self.start_spooling(command, **variables)))

    def over_tcp(self, *commands: Sequence[str], host: str = "", **variables: str) -> Capture:
        listen = [TICKLINE, "record", "--force", "--listen", "127.0.0.1:0", "-o", str(self.capture)]
        recorder = self.start(listen, TICKLINE_TOKEN="s\u00e9cret")
        assert recorder.stdout is not None
        address = recorder.stdout.readline().split()[-1]
        variables |= {
            "TICKLINE_CONNECT": address.replace("127.0.0.1", host or "127.0.0.1"),
            "TICKLINE_TOKEN": "s\u00e9cret",
        }
        output = "".join(self.execute(command, **variables) for command in commands)
        recorder.send_signal(signal.SIGTERM)
        self.finish(recorder, complaint="^")
        return Capture(self.capture, output)

    def locally(self, command: Sequence[str], **variables: str) -> Capture:
        record = [TICKLINE, "record", "--force", "-o", str(self.capture), "--", *command]
        return Capture(self.capture, self.finish(self.start(record, **variables), complaint="^"))
