"""Builds graph programs with $CNC and runs them, in unittest cases."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import ClassVar

CNC = os.environ.get("CNC", "cnc")
HERE = Path(__file__).resolve().parent
SKIP = 77  # the exit status that Meson reports as a skip

Finished = subprocess.CompletedProcess[str]


def environment(variables: dict[str, str]) -> dict[str, str]:
    """This process's, with no options for the runtime but those given. An empty one is unset."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("CNC_")}
    return {**others, "CFLAGS": "-O1", "CNC_DEVICES": "cpu", **variables}


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder, and the program that is built from `graph`."""

    graph: ClassVar[str]  # the name of a file here
    sources: ClassVar[list[str]] = []  # likewise
    program: ClassVar[Path]

    @classmethod
    def write_graph(cls, folder: Path) -> Path:
        return HERE / cls.graph

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.program = Path(folder.name) / "program"
        command = [CNC, "build", str(cls.write_graph(Path(folder.name))), "-o", str(cls.program)]
        command += [str(HERE / name) for name in cls.sources]
        subprocess.run(command, env=environment({}), check=True)

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, arguments: str, status: int = 0, **variables: str) -> Finished:
        return self.launch_through([], arguments, status, variables)

    def launch_after(self, prelude: str, arguments: str, status: int) -> Finished:
        """In a shell that has first run the commands of `prelude`."""
        shell = ["bash", "-ec", prelude + '; exec "$@"', "bash"]
        return self.launch_through(shell, arguments, status, {})

    def launch_through(
        self, starter: list[str], arguments: str, status: int, variables: dict[str, str]
    ) -> Finished:
        done = subprocess.run(
            [*starter, str(self.program), *arguments.split()],
            cwd=self.folder,
            env=environment(variables),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def output(self, arguments: str, **variables: str) -> str:
        done = self.launch(arguments, 0, **variables)
        self.assertRegex(done.stderr, r"\A(\[SubCFG\] .*\n)*\Z")  # from PoCL 5 and 6
        return done.stdout

    def refuses(self, arguments: str, *parts: str, **variables: str) -> None:
        done = self.launch(arguments, 2, **variables)
        self.assertEqual(done.stdout, "")
        for part in parts:
            self.assertIn(part, done.stderr)
