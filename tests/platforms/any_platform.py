"""What must hold on every platform."""

import shutil
import socket

from machines import ROOT, TIMEOUT_SECONDS, check
from recording import Capture, RecordingTest

# Ticks become times by interpolation, and QEMU's counter moves in microseconds.
TOLERANCE_NS = 50_000
TOLERANCE_SHARE = 0.005
TRIGGERS = "SELECT text FROM messages WHERE path = 'trigger'"


class AnyPlatform(RecordingTest):
    def expect_zones_program(self, capture: Capture, ticks: str) -> None:
        self.assertEqual(capture.zones(), {
            "worker: job": 80_000,
            "worker: job > part": 80_000,
            "main é: frame": 50,
            **{f"main é: frame > draw {mesh}": 50 for mesh in range(3)},
            **{f"main é: draw {mesh} > collide": 50 for mesh in range(3)},
            "main é: timed": 8,
            "main é: at exit": 1,
            "first of a thread": 1,
        })
        self.assertEqual(capture.rows("""
            SELECT (SELECT count(DISTINCT tid) FROM tracks WHERE name = 'worker'),
              (SELECT count(*) FROM frames), (SELECT sum(value) FROM plot_samples),
              (SELECT count(*) FROM gaps), (SELECT count(*) FROM unfinished_zones)"""),
            [(4, 50, 1225, 0, 0)])
        self.assertEqual(capture.column("SELECT text FROM messages ORDER BY id"), [
            "4000000000 fedcba98 -5 1099511627776 -9223372036854775808",
            "wide é😀!|ab|narrow é|α",
            "1.50 2.5 7",
        ])
        durations = capture.column("SELECT duration_ns FROM zones WHERE name = 'timed'")
        source, *bounds = capture.output.splitlines()
        self.assertEqual(source, ticks)
        for duration_ns, line in zip(durations, bounds, strict=True):
            least_ns, most_ns = map(int, line.split())
            self.assertGreater(duration_ns, least_ns * (1 - TOLERANCE_SHARE) - TOLERANCE_NS)
            self.assertLess(duration_ns, most_ns * (1 + TOLERANCE_SHARE) + TOLERANCE_NS)

    def expect_remote_zones_program(self, capture: Capture, ticks: str) -> None:
        self.expect_zones_program(capture, ticks)
        self.assertEqual(capture.warnings(), [])
        name = "zones" + self.machine.suffix
        self.assertEqual(capture.column("SELECT name FROM processes"), [name])
        (stack,) = capture.column("SELECT value FROM attributes")
        self.assertRegex(stack, rf"^{name}\+0x[0-9a-f]+\n{name}\+0x")

    def test_zones_over_tcp(self) -> None:
        capture = self.over_tcp(self.machine.command("zones"))
        ticks = "counter" if self.machine.has_counter else "clock"
        self.expect_remote_zones_program(capture, ticks)

    def test_zones_through_a_spool_on_the_systems_clock(self) -> None:
        capture = self.through_spool(self.machine.command("zones"), TICKLINE_CLOCK="monotonic")
        self.expect_remote_zones_program(capture, "clock")

    def test_without_a_recorder_the_program_runs(self) -> None:
        self.assertEqual(len(self.execute(self.machine.command("zones")).splitlines()), 9)
        self.assertEqual(self.execute(self.machine.command("host")).split()[1], "0")

    def test_a_program_its_library_and_its_plugin_share_one_runtime(self) -> None:
        model = self.folder / "modèle 模型.tlmodel"
        shutil.copy(ROOT / "tests/fixtures/version-1/model.tlmodel", model)
        capture = self.over_tcp(
            self.machine.command("app"), host="localhost",
            TICKLINE_MODEL=self.machine.path(model), TICKLINE_SERVICE="café",
        )
        self.assertEqual(capture.warnings(), [])
        self.assertEqual(capture.column("SELECT name FROM processes"), ["café"])
        self.assertEqual(capture.zones(), {
            "main: make global": 1,
            "main: outer": 1,
            "main: outer > engine": 1,
            "main: outer > plugin": 3,
            "main: caught": 1,
            "main: destroy global": 1,
            "ranker: engine": 1,
        })
        self.assertEqual(capture.rows("SELECT name, action FROM lock_events"), [("world", "hold")])

        first, second = (line.split() for line in capture.output.splitlines())
        self.assertEqual((first[1], second[1]), ("2", "0"), "the first reply tells the clock")
        _, trace_id, request_id, _ = second[0].split("-")
        self.assertEqual(capture.column("SELECT DISTINCT trace_id FROM steps"), [trace_id])
        self.assertEqual(capture.rows("""
            SELECT s.kind, s.name, p.name FROM steps s LEFT JOIN steps p ON p.step_id = s.parent_id
            ORDER BY s.start_ns, s.kind"""), [
            ("action", "search", None),
            ("work", "engine step", "search"),
            *[("work", "plugin step", "search")] * 3,
            ("hand_off", "rank", "search"),
            ("work", "rank", "rank"),
            ("work", "engine step", "rank"),
            *[("request", "fetch", "search"), ("serve", "GET /photos", "fetch")] * 2,
            ("update", "results", "search"),
        ])
        served = capture.column(
            "SELECT parent_id FROM steps WHERE kind = 'serve' ORDER BY start_ns")
        self.assertEqual(served[1], request_id)
        self.assertAlmostEqual(int(first[2]), 146_528_107, delta=100, msg="as on x86-64 Linux")

    def test_plugins_of_a_host_without_a_runtime_share_one(self) -> None:
        capture = self.over_tcp(self.machine.command("host"))
        self.assertEqual(capture.output.split(), ["1", "0"], "only the owner stays loaded")
        self.assertEqual(capture.warnings(), [])
        self.assertEqual(capture.rows("""
            SELECT t.process_id, count(*) FROM zones z JOIN tracks t ON t.id = z.track_id
            GROUP BY t.id"""), capture.rows("SELECT id, 2 FROM processes") * 2)

    def test_threads_give_their_chunks_back_whichever_module_is_the_owner(self) -> None:
        for program in ("endings", "endings_with_library", "host"):
            with self.subTest(program):
                self.spool = self.folder / program
                command = self.machine.command(program, "churn")
                capture = self.through_spool(command, TICKLINE_BUFFER="256KiB")
                self.assertEqual(capture.rows(
                    "SELECT count(*), count(DISTINCT track_id) FROM zones"), [(100, 100)])
                self.assertEqual(capture.warnings(), [])

    def test_processes_of_one_machine_share_their_clock(self) -> None:
        capture = self.over_tcp(*[self.machine.command("endings", "return")] * 2)
        self.assertEqual(capture.rows("SELECT count(*), count(DISTINCT clock_id) FROM processes"),
                         [(2, 1)])

    def test_the_programs_own_clock(self) -> None:
        capture = self.through_spool(self.machine.command("own_clock"), TICKLINE_CLOCK="monotonic")
        self.assertEqual(capture.column("SELECT duration_ns FROM zones"), [123456789])

    def test_arguments_arrive_as_they_were_given(self) -> None:
        words = ["return", "two words", 'a "quote"', "back\\slash\\", "end \\", "é😀"]
        capture = self.through_spool(self.machine.command("endings", *words))
        (command,) = capture.column("SELECT command FROM processes")
        self.assertEqual(command.split(" ", 1)[1], " ".join(words))

    def test_a_spool_with_a_long_path_beyond_ascii(self) -> None:
        self.spool = self.folder.joinpath(*["répertoire 模型 😀" + "x" * 80] * 3)
        capture = self.through_spool(self.machine.command("endings", "files", "3"))
        self.assertEqual(capture.zones(), {"main: work": 300})
        files = sorted(self.spool.glob("*.tlspool"))[:3]
        self.assertEqual(capture.output.splitlines(),
                         [f"{self.machine.path(self.spool)}/{file.name}" for file in files])

    def test_processes_keep_a_shared_spool_under_its_cap(self) -> None:
        command = self.machine.command("endings", "files", "50")
        processes = [self.start_spooling(command, TICKLINE_SPOOL_LIMIT="256KiB") for _ in range(2)]
        for process in processes:
            self.assertGreaterEqual(len(self.finish(process).splitlines()), 50)
        # Each counts as 4 KiB.
        self.assertIn(len(list(self.spool.glob("*.tlspool"))), range(58, 65))
        self.assertEqual(list(self.spool.glob("*.open")), [])

    def test_an_open_file_is_taken_over_only_once_its_writer_is_dead(self) -> None:
        writer = self.start_spooling(self.machine.command("endings", "killed"))
        assert writer.stdout is not None
        self.assertEqual(writer.stdout.readline(), "ready\n")
        other = self.machine.command("endings", "return")
        self.assertEqual(self.through_spool(other).zones(), {"main: work": 100})
        self.finish(writer)
        capture = self.through_spool(other)
        self.assertEqual(capture.zones(), {"main: work": 300})
        self.assertIn("spool_cut_short", capture.warnings())

    def test_the_spool_takes_over_from_a_recorder_that_is_not_there(self) -> None:
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{deaf.getsockname()[1]}"
            command = self.machine.command("endings", "return")
            capture = self.through_spool(command, TICKLINE_CONNECT=address)
        self.assertEqual(capture.zones(), {"main: work": 100})

    def test_a_spool_that_cannot_be_written_costs_one_line(self) -> None:
        self.spool.write_text("a file")
        process = self.start_spooling(self.machine.command("endings", "return"))
        self.finish(process, r"^tickline: cannot write to the folder of TICKLINE_SPOOL: \w.+\n$")

    def test_the_program_starts_a_ring_and_saves_it(self) -> None:
        self.spool = self.folder / "anneau é"
        self.execute(self.machine.command("ring", "trigger"),
                     RING_FOLDER=self.machine.path(self.spool))
        capture = self.imported()
        self.assertEqual(capture.zones(), {
            "main: kept": 100,
            "main: kept > engine": 100,
            "main: plugin": 1,
            "after the plug-in": 1,
        })
        self.assertEqual(capture.column(TRIGGERS), [
            "triggers are held off", "triggers are on again", "the program asked: stutter",
        ])

    def test_a_crash_saves_the_ring(self) -> None:
        for how, cause in (("fault", "SIGSEGV|access violation"), ("abort", "SIGABRT")):
            with self.subTest(how):
                self.spool = self.folder / how
                process = self.start(self.machine.command("ring", how),
                                     RING_FOLDER=self.machine.path(self.spool))
                process.communicate(timeout=TIMEOUT_SECONDS)
                self.assertNotIn(process.returncode, (0, 1))
                capture = self.imported()
                self.assertEqual(capture.zones()["main: kept"], 100)
                self.assertEqual(capture.column("SELECT name FROM unfinished_zones"), ["fatal"])
                (trigger,) = capture.column(TRIGGERS)
                self.assertRegex(trigger, f"^a crash: ({cause})$")

    def test_the_installed_library_links_by_cmake_and_by_pkg_config(self) -> None:
        prefix = self.folder / "prefix"
        check("cmake", "--install", self.machine.build, "--prefix", prefix)
        main = ROOT / "tests/packaging/consumer/main.c"
        (self.folder / "CMakeLists.txt").write_text(f"""
            cmake_minimum_required(VERSION 3.16)
            project(app LANGUAGES C)
            find_package(tickline REQUIRED)
            add_executable(app "{main}")
            target_link_libraries(app PRIVATE tickline::runtime)""")
        self.machine.build_project(self.folder, self.folder, f"-DCMAKE_PREFIX_PATH={prefix}")
        flags = check("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/tickline.pc")
        stripped = self.folder / f"stripped{self.machine.suffix}"
        check(self.machine.compiler, "-std=c99", "-s", "-Wl,--gc-sections", main, "-o", stripped,
              *flags.split())
        capture = self.over_tcp(*(self.machine.command(self.folder / name)
                                  for name in ("app", "stripped")))
        self.assertEqual(capture.rows("SELECT name, depth, count(*) FROM zones GROUP BY 1, 2"),
                         [("inner", 1, 6), ("outer", 0, 2)])
        self.assertEqual(capture.warnings(), [])
