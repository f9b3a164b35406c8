"""Runs programs, in unittest cases, on the kind of device that $CNC_DEVICES names.

If $RANKS is set, they run on that many MPI ranks.
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import TypeVar

CNC = os.environ.get("CNC", "cnc")
KIND = os.environ.setdefault("CNC_DEVICES", "cpu")
DEVICE = KIND if KIND == "cpu" else f"{KIND}:0"
ON_RANKS = Path(__file__).resolve().parents[1] / "dist/on_ranks.sh"
LAUNCHER = [str(ON_RANKS)] if "RANKS" in os.environ else []

cpu_only = unittest.skipUnless(KIND == "cpu", "it does not depend on the device")

Case = TypeVar("Case")


def sizes(*cases: Case) -> tuple[Case, ...]:
    """OpenCL can take seconds to compile the kernels for each size, so it gets only the last."""
    return cases[-1:] if KIND == "opencl" else cases


def steps_on_device(stats: Path) -> int:
    """A kind alone means its first GPU, which need not have the number 0."""
    counts: dict[str, int] = json.loads(stats.read_text())["steps_by_device"]
    return sum(count for name, count in counts.items() if name.split(":")[0] == KIND)


def command(name: str, arguments: str) -> list[str]:
    """For one of the programs in the folder $PROGRAMS."""
    return [str(Path(os.environ["PROGRAMS"], name, name).resolve()), *arguments.split()]


class DeviceTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, command: list[str], status: int) -> "subprocess.CompletedProcess[str]":
        stats = self.folder / "stats.json"
        stats.unlink(missing_ok=True)
        done = subprocess.run(
            LAUNCHER + command,
            cwd=self.folder,
            env={**os.environ, "CNC_STATS": str(stats)},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.assertEqual(done.returncode, status, f"{' '.join(command)}\n{done.stderr}")
        return done

    def output(self, command: list[str]) -> str:
        """Of a run that succeeds, with steps on the device."""
        done = self.launch(command, 0)
        self.assertRegex(done.stderr, r"\A(\[SubCFG\] .*\n)*\Z")  # from PoCL 5 and 6
        self.assertGreater(steps_on_device(self.folder / "stats.json"), 0, f"no step ran on {KIND}")
        return done.stdout

    def assert_fails(self, command: list[str], status: int, message: str) -> None:
        self.assertIn(message, self.launch(command, status).stderr)

    def assert_near(self, values: list[float], expected: list[float], tolerance: float) -> None:
        self.assertEqual(len(values), len(expected))
        for value, wanted in zip(values, expected):
            self.assertLessEqual(abs(value - wanted), tolerance, f"{value} is not {wanted}")


def main() -> None:
    """Exits with 77 if the device is absent."""
    if KIND != "cpu":
        found = subprocess.run([CNC, "devices"], capture_output=True, text=True, check=True).stdout
        if not any(line.startswith(DEVICE) for line in found.splitlines()):
            sys.exit(77)
    unittest.main()
