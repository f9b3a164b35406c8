"""CNC_TRACE, and what CNC_STATS says of where the time went."""

import json
import unittest
from typing import Any

from harness import ProgramTest
from traces import Trace


class Traces(ProgramTest):
    graph = "chains.cnc"

    def trace(self, arguments: str, status: int = 0) -> Trace:
        self.launch(arguments, status, CNC_TRACE="trace.json", CNC_WORKERS="3")
        return Trace(self.folder / "trace.json")

    def test_each_step_has_a_slice_and_each_item_an_arrow(self) -> None:
        trace = self.trace("--n=3 --width=2 --nap=1000")
        self.assertTrue(trace.complete)
        self.assertEqual(sorted(trace.tracks.values()), ["worker 0", "worker 1", "worker 2"])

        chains = [[f"(link : {t}, {i})" for t in range(3)] + [f"{{scale : {i}}}"] for i in (0, 1)]
        self.assertCountEqual(
            [each.name for each in trace.slices], [*chains[0], *chains[1], "(spell : ())"]
        )
        self.assertEqual(
            trace.arrows(),
            {
                (chain[t], f"[count : {t}, {i}]", chain[t + 1])
                for i, chain in enumerate(chains)
                for t in range(3)
            },
        )
        self.assertTrue(all(s.end - s.start >= 1e6 for s in trace.slices if "link" in s.name))
        self.assertGreater(max(trace.levels("items")), 0)

    def test_a_failed_run_leaves_its_trace(self) -> None:
        trace = self.trace("--width=1 --fail_at=2", 1)
        self.assertEqual([s.name for s in trace.slices if "link" in s.name][-1], "(link : 2, 0)")
        self.assertIn('a "weak" link', trace.phase("i")[0]["args"]["message"])

    def test_a_long_run_is_summarised(self) -> None:
        trace = self.trace("--n=500 --width=2000")
        self.assertFalse(trace.complete)
        self.assertLess((self.folder / "trace.json").stat().st_size, 40e6)
        self.assertAlmostEqual(sum(each.amount for each in trace.slices), 1002001, delta=10)

    def test_a_file_that_cannot_be_written_stops_it_before_the_run(self) -> None:
        errors = self.launch("--nap=1000000000", 1, CNC_TRACE="absent/t.json").stderr
        self.assertIn("CNC_TRACE: cannot write 'absent/t.json'", errors)


class Stats(ProgramTest):
    graph = "chains.cnc"

    def stats(self, arguments: str, workers: int) -> Any:
        self.output(arguments, CNC_STATS="stats.json", CNC_WORKERS=str(workers))
        return json.loads((self.folder / "stats.json").read_text())

    def test_one_chain_is_its_own_critical_path(self) -> None:
        stats = self.stats("--n=20 --width=1 --nap=20000", 4)
        path, link = stats["critical_path"], stats["by_step"]["link"]
        self.assertEqual((path["length"], path["complete"], link["instances"]), (21, True, 20))
        self.assertTrue(0.399 <= link["worker_seconds"] <= path["seconds"] <= stats["run_seconds"])
        self.assertGreater(stats["idle_seconds"], 2 * stats["run_seconds"])
        self.assertIn("critical path", stats["advice"])

    def test_the_path_does_not_depend_on_the_order_of_the_run(self) -> None:
        stats = self.stats("--n=5 --width=20 --nap=1000", 1)
        path = stats["critical_path"]
        self.assertEqual(path["length"], 6)
        self.assertGreaterEqual(path["work_seconds"], path["seconds"] + 19 * 5 * 0.001)
        self.assertEqual(stats["advice"], "")

    def test_short_steps_are_sampled(self) -> None:
        stats = self.stats("--n=1000 --width=1000", 1)
        self.assertEqual(stats["by_step"]["link"]["instances"], 1000000)
        self.assertTrue(1e-3 < stats["by_step"]["link"]["worker_seconds"] <= stats["run_seconds"])
        self.assertFalse(stats["critical_path"]["complete"])

    def test_the_summary(self) -> None:
        summary = self.launch("--nap=1000", CNC_STATS="1", CNC_CHECK="1").stderr
        for line in [r"\(link\) +8 x [0-9.]+ m?s", "idle", "path .* 5 steps", "advice +CNC_CHECK"]:
            self.assertRegex(summary, line)


if __name__ == "__main__":
    unittest.main()
