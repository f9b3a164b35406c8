"""Settings for single steps, and profiles, on the kind of device that $CNC_DEVICES names."""

import json
import os
import subprocess
import sys
import unittest
from typing import Any

from harness import CNC, SKIP, ProgramTest
from traces import Trace

KIND = os.environ.get("CNC_DEVICES", "opencl")
DEVICE = f"{KIND}:0"


class Devices(ProgramTest):
    graph = "stages.cnc"

    def stats(self, config: str, threads: int, devices: str = "", trace: str = "") -> Any:
        """Of a run in which {mark} has so many threads."""
        (self.folder / "c.yaml").write_text(config)
        variables = {"CNC_CONFIG": "c.yaml", "CNC_DEVICES": devices, "CNC_TRACE": trace}
        output = self.output("", CNC_STATS="stats.json", **variables)
        self.assertEqual(output, f"sums[3] = {6000 + threads}\n")
        return json.loads((self.folder / "stats.json").read_text())

    def test_a_step_has_its_own_devices_and_threads(self) -> None:
        own = f"steps: {{mark: {{devices: {KIND}, threads: 64}}}}\n"
        others = f"steps: {{twice: {{devices: cpu}}, mark: {{threads: 64}}}}\ndevices: {KIND}"
        for config in [own + "devices: cpu", others]:
            stats = self.stats(config, 64)
            self.assertEqual(stats["steps_by_device"], {"cpu": 12, DEVICE: 4})
            self.assertGreater(stats["by_step"]["mark"]["kernel_seconds"], 0)
            self.assertGreater(stats["transfer_waits"], 0)
        self.assertEqual(self.stats(own, 1, devices="cpu")["steps_by_device"], {"cpu": 16})

    def test_an_absent_device_is_an_error(self) -> None:
        (self.folder / "c.yaml").write_text(f"steps: {{mark: {{devices: '{KIND}:99'}}}}")
        errors = self.launch("", 1, CNC_CONFIG="c.yaml", CNC_DEVICES="").stderr
        self.assertRegex(errors, f"{KIND}:99 is not available.*for the step mark")

    def test_a_trace_has_the_kernels_and_the_copies(self) -> None:
        stats = self.stats("steps: {mark: {threads: 64}}", 64, devices=KIND, trace="trace.json")
        trace = Trace(self.folder / "trace.json")

        def amounts(track: str) -> list[int]:
            return [each.amount for each in trace.slices if each.track == track]

        self.assertEqual((len(amounts(DEVICE)), sum(amounts(DEVICE))), (stats["launches"], 8))
        self.assertGreaterEqual(sum(amounts(DEVICE + " upload")), 16000)
        self.assertGreaterEqual(sum(amounts(DEVICE + " download")), 16000)
        self.assertGreater(max(trace.levels(DEVICE + " memory")), 0)
        self.assertEqual(
            {tuple(name.split()[0].strip("({[})") for name in arrow) for arrow in trace.arrows()},
            {("fill", "first", "twice"), ("twice", "second", "mark"), ("mark", "third", "add")},
        )
        self.assertEqual(stats["critical_path"]["length"], 4)


if __name__ == "__main__":
    found = subprocess.run([CNC, "devices"], capture_output=True, text=True, check=True).stdout
    if not any(line.startswith(DEVICE) for line in found.splitlines()):
        sys.exit(SKIP)
    unittest.main()
