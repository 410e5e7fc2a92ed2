#!/usr/bin/env python3
"""Tests the runtime for Windows under Wine, and for ARM64 under QEMU. Takes unittest's options."""

import sys
import unittest

sys.dont_write_bytecode = True

from any_platform import AnyPlatform
from machines import ROOT, Qemu, Wine, check


class Windows(AnyPlatform):
    machine = Wine()

    # MinGW would link these without a word, but other compilers have neither.
    def test_the_library_needs_no_emulation_of_posix(self) -> None:
        (library,) = self.machine.build.rglob("libtickline.a")
        symbols = check("x86_64-w64-mingw32-nm", "--undefined-only", library)
        self.assertIn("CreateThread", symbols)
        self.assertNotRegex(symbols, "pthread_|emutls")

    def test_the_headers_branches_for_msvc(self) -> None:
        (library,) = self.machine.build.rglob("libtickline.a")
        compiler = "x86_64-w64-mingw32-g++-posix"
        standard = check(compiler, "-print-file-name=include/c++").strip()
        standard_flags = ["-isystem", standard, "-isystem", f"{standard}/x86_64-w64-mingw32"]
        for language, pattern, flags in (("c", "*.h", ["-std=c11"]),
                                         ("c++", "*.h*", ["-std=c++20", *standard_flags])):
            (self.folder / "all_headers.h").write_text("".join(
                f'#include "{header}"\n'
                for header in sorted((ROOT / "include/tickline").glob(pattern))))
            program = self.folder / language
            check("clang", "--target=x86_64-w64-mingw32", "-fms-extensions", "-O1", "-Wall",
                  "-Werror", "-Wno-builtin-macro-redefined", "-Wno-unused", *flags,
                  "-I", self.folder, "-x", language,
                  "-c", ROOT / "tests/platforms/programs/like_msvc.c", "-o", f"{program}.o")
            check(compiler, "-static", f"{program}.o", library, "-lws2_32", "-o", f"{program}.exe")
            self.assertEqual(self.over_tcp(self.machine.command(program)).zones(),
                             {"main: outer": 1000, "main: outer > inner": 1000})

    def test_allowing_to_attach_is_refused(self) -> None:
        self.finish(self.start(self.machine.command("ring", "attach")), "runs only on Linux")

    def test_the_process_ends_with_its_last_thread(self) -> None:
        capture = self.over_tcp(self.machine.command("endings", "thread"))
        self.assertEqual((capture.zones(), capture.warnings()), ({"main: work": 100}, []))

    # Unlike Windows, Wine 8 does not tell an executable of it, so the owner here is a DLL.
    def test_exit_process_can_finish_the_spool(self) -> None:
        # It cannot if it ends the sender in the middle of a round, as it may so soon after a start.
        for attempt in range(20):
            self.spool = self.folder / str(attempt)
            self.finish(self.start_spooling(self.machine.command("host", "ExitProcess")))
            if any(self.spool.glob("*.tlspool")):
                break
        capture = self.imported()
        self.assertEqual((capture.zones(), capture.warnings()), ({"plugin": 4}, []))


class Arm64(AnyPlatform):
    machine = Qemu()

    # The recorder reads its own CPU's counter, which is not the emulated one.
    def test_zones_through_shared_memory(self) -> None:
        capture = self.locally(self.machine.command("zones"), TICKLINE_CLOCK="monotonic")
        self.expect_zones_program(capture, "clock")

    def test_the_preloaded_library(self) -> None:
        (library,) = self.machine.build.rglob("libtickline_auto.so")
        command = self.machine.command("unmodified")
        command[1:1] = ["-E", f"LD_PRELOAD={library}", "-E", "TICKLINE_AUTO=on"]
        capture = self.locally(command, TICKLINE_CLOCK="monotonic")
        self.assertEqual(capture.output, "landed\n")
        self.assertEqual(capture.zones(),
                         {"main: main": 1, "main: main > after_jump": 1, "contender: contend": 1})
        self.assertEqual(capture.rows("SELECT name, depth FROM unfinished_zones"),
                         [("descend", 1), ("jump", 2)])
        self.assertEqual(capture.rows("""
            SELECT t.name, action FROM lock_events l JOIN tracks t ON t.id = l.track_id
            WHERE l.name = 'ledger' AND (t.name = 'main' OR action = 'wait') ORDER BY 1"""),
            [("contender", "wait"), ("main", "hold")])


del AnyPlatform  # Else unittest would run it too.

if __name__ == "__main__":
    unittest.main()
