"""Builds the test programs for another platform, and runs them there."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIMEOUT_SECONDS = 120


def check(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, command))}\n{result.stdout}{result.stderr}")
    return result.stdout


class Machine:
    name: str
    suffix = ""
    compiler: str
    launcher: list[str]
    has_counter = True

    def __init__(self) -> None:
        self.build = ROOT / "build/platforms" / self.name
        self.bin = self.build / "bin"
        self.environment = {
            name: value for name, value in os.environ.items() if not name.startswith("TICKLINE_")
        }

    def build_project(self, source: Path, build: Path, *options: str) -> None:
        toolchain = ROOT / f"cmake/toolchains/{self.name}.cmake"
        check("cmake", "-GNinja", "-S", source, "-B", build, "--toolchain", toolchain, *options)
        check("cmake", "--build", build)

    def boot(self) -> None:
        launchers = [f"-DCMAKE_{language}_COMPILER_LAUNCHER=ccache" for language in ("C", "CXX")]
        options = launchers if shutil.which("ccache") else []
        self.build_project(ROOT / "tests/platforms/programs", self.build, *options)

    def shut_down(self) -> None:
        pass

    def path(self, path: Path) -> str:
        """As a program there spells it."""
        return str(path)

    def command(self, program: str | Path, *arguments: str) -> list[str]:
        return [*self.launcher, f"{self.bin / program}{self.suffix}", *arguments]

    def start(self, command: Sequence[str], variables: Mapping[str, str]) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        environment = {**self.environment, **variables}
        return subprocess.Popen(
            command, cwd=self.bin, env=environment, stdin=pipe, stdout=pipe, stderr=pipe,
            encoding="utf-8",
        )


class Qemu(Machine):
    name = "linux-arm64"
    compiler = "aarch64-linux-gnu-gcc"
    launcher = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]


class Wine(Machine):
    name = "windows-x64"
    suffix = ".exe"
    compiler = "x86_64-w64-mingw32-gcc-posix"
    launcher = [os.environ.get("WINE", "/usr/lib/wine/wine64")]
    server = os.environ.get("WINESERVER", "/usr/lib/wine/wineserver64")
    has_counter = "nonstop_tsc" in Path("/proc/cpuinfo").read_text()

    def boot(self) -> None:
        super().boot()
        self.prefix = tempfile.TemporaryDirectory(prefix="tickline-wine-")
        self.environment |= {
            "WINEPREFIX": self.prefix.name,
            "WINESERVER": self.server,
            "WINEDEBUG": "-all",
            # The first two would offer to download Mono and Gecko; the others write to the user's
            # menus and open a debugger's window.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d",
            "HOME": self.prefix.name,
            "LC_ALL": "C.UTF-8",
        }
        for display in ("DISPLAY", "WAYLAND_DISPLAY"):
            self.environment.pop(display, None)
        # The server and its services stay between programs, and must hold none of their pipes.
        for command in ([self.server, "--persistent=60"], [*self.launcher, "wineboot", "--init"]):
            subprocess.run(
                command, env=self.environment, check=True, timeout=TIMEOUT_SECONDS,
                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            )

    def shut_down(self) -> None:
        # This server is the prefix's own.
        for option in ("--kill", "--wait"):
            subprocess.run([self.server, option], env=self.environment, timeout=TIMEOUT_SECONDS)
        self.prefix.cleanup()

    def path(self, path: Path) -> str:
        return "Z:" + str(path).replace("/", "\\")
