"""One trace of several ranks, under the launcher that $MPIRUN names."""

import subprocess
import unittest

from harness import HERE, ProgramTest, environment
from traces import Trace


class Ranks(ProgramTest):
    graph = "chains.cnc"

    def trace(self, arguments: str, status: int) -> Trace:
        done = subprocess.run(
            [str(HERE.parent / "dist" / "on_ranks.sh"), str(self.program), *arguments.split()],
            cwd=self.folder,
            env=environment({"RANKS": "2", "CNC_WORKERS": "1", "CNC_TRACE": "trace.json"}),
            capture_output=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["trace.json"])
        return Trace(self.folder / "trace.json")

    def test_each_rank_has_its_tracks(self) -> None:
        trace = self.trace("--n=10 --width=10", 0)
        self.assertEqual({s.track for s in trace.slices}, {"rank 0 worker 0", "rank 1 worker 0"})
        self.assertEqual(len({each.name for each in trace.slices}), 111)
        self.assertGreater(len(trace.arrows()), 50)

    def test_a_failed_run_leaves_its_trace(self) -> None:
        trace = self.trace("--n=10 --width=1 --fail_at=9", 1)
        self.assertIn("(link : 9, 0)", [each.name for each in trace.slices])
        self.assertIn("weak", trace.phase("i")[0]["args"]["message"])


if __name__ == "__main__":
    unittest.main()
