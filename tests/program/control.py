"""Progress, cancelling, Ctrl-C, and options from other versions of the header."""

import contextlib
import os
import pty
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import ProgramTest, environment

ENDLESS = "--n=1000000 --nap=1000"


class OwnMain(ProgramTest):
    graph = "chains.cnc"
    sources = ["host.c"]

    def test_progress_rises_to_the_total(self) -> None:
        lines = self.output("progress --n=50 --width=1 --nap=10000").splitlines()[:-1]
        *during, last = [[float(word) for word in line.split()] for line in lines]
        self.assertEqual((last[0], last[1], last[4]), (52, 52, 1))
        self.assertTrue(during)
        self.assertEqual(during, sorted(during))
        for steps, total, seconds, left, ended in during:
            self.assertEqual((total, ended), (52, 0))
            self.assertAlmostEqual(left, seconds * (52 - steps) / steps if steps else -1, 3)

    def test_cancel_ends_a_run(self) -> None:
        for workers in ["1", "4"]:
            output = self.output("cancel " + ENDLESS, CNC_WORKERS=workers)
            self.assertEqual(output, "CNC_ERR_CANCELLED: cancelled\n")

    def test_options_of_another_size(self) -> None:
        self.assertIn("workers 3", self.output("older"))
        self.assertIn("workers 3", self.output("newer"))
        self.assertIn("needs a newer libcnc", self.output("newer-and-set"))


class GeneratedMain(ProgramTest):
    graph = "chains.cnc"

    def start(self, arguments: str, errors: int) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [str(self.program), *arguments.split()],
            cwd=self.folder,
            env=environment({"CNC_STATS": "stats.json", "CNC_WORKERS": "2", "TERM": "xterm"}),
            stdout=subprocess.PIPE,
            stderr=errors,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.kill)
        return process

    def interrupt(self, arguments: str, number: int) -> bytes:
        process = self.start(arguments, subprocess.PIPE)
        while len(list(Path(f"/proc/{process.pid}/task").iterdir())) < 2:
            time.sleep(0.01)
        for _ in range(100):
            process.send_signal(number)
        output, errors = process.communicate(timeout=30)
        self.assertEqual((process.returncode, output), (-number, b""))
        return errors

    def test_a_signal_stops_it_cleanly(self) -> None:
        for number in [signal.SIGINT, signal.SIGTERM]:
            errors = self.interrupt(ENDLESS + " --out result=r.npy", number)
            self.assertEqual(errors, b"chains: cancelled\n")
            self.assertEqual([path.name for path in self.folder.iterdir()], ["stats.json"])

    def test_a_body_that_goes_on_does_not_keep_it(self) -> None:
        self.interrupt("--nap=1000000000", signal.SIGINT)

    def test_a_terminal_shows_the_time_left_and_is_left_clean(self) -> None:
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        process = self.start(ENDLESS, terminal)
        os.close(terminal)
        shown = os.read(screen, 4096)
        process.terminate()
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while more := os.read(screen, 4096):
                shown += more
        process.communicate()
        self.assertRegex(shown, rb"^\rchains: 0% of 2000003 steps in [2-9] s, about \d+ .* left")
        self.assertTrue(shown.endswith(b"\r\033[Kchains: cancelled\r\n"), shown)


if __name__ == "__main__":
    unittest.main()
