#!/usr/bin/env python3
"""The results of the Rodinia programs in the folder $PROGRAMS: against their serial loops, against
values worked out by other means, and against the reference files in $REFERENCES if it exists."""

import math
import os
import unittest
from pathlib import Path
from unittest import mock

from on_device import KIND, LAUNCHER, DeviceTest, command, cpu_only, main
from rodinia_files import avi, numbers

REFERENCES = Path(os.environ.get("REFERENCES", "references")).resolve()

# A device compiles a program again for each size, so it gets only the first two of each.
AWKWARD = {
    "hotspot": ["1 1 3", "37 1 9 --band=5", "5 1 4 --band=1", "9 1 0"],
    "srad": [
        "1 1 0 0 0 0 0.5 2",
        "23 41 3 17 2 30 0.5 5 --band=4",
        "5 1 1 3 0 0 0.5 3 --band=1",
        "9 9 4 4 4 4 0.5 2",
    ],
    "nw": ["1 10", "203 3 --tile=22", "9 0 --tile=1", "1025 10"],
    "lud": ["-s 1", "-s 53 --tile=16", "-s 9 --tile=1", "-s 257"],
    "pathfinder": ["1 1 1", "101 23 5 --block=11", "7 9 20 --block=1", "5000 300 1000"],
    "kmeans": [
        "--generate=1 -m 1",
        "--generate=301 -m 9 -n 9 --block=64",
        "--generate=20 -m 8 -n 7 --block=1",
        "--generate=3000 -t 30",
    ],
    "bfs": ["--generate=1", "--generate=1001 --parts=3", "--generate=5 --parts=9"],
    "heartwall": ["synthetic:3 1 --points small.txt", "synthetic:4 22 --points small.txt"],
}

# Two of the points are in corners, so their windows overhang the frame.
SMALL_POINTS = "6 9 5 0.6\n2 1\n1 300\n1 200\n656\n744\n"


class Rodinia(DeviceTest):
    def result(self, name: str, arguments: str) -> str:
        self.output(command(name, f"{arguments} out.txt"))
        return (self.folder / "out.txt").read_text()


class Generated(Rodinia):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "small.txt").write_text(SMALL_POINTS)

    def verify(self, name: str, arguments: str) -> None:
        self.assertIn("verified", self.launch(command(name, f"{arguments} --verify"), 0).stdout)

    def test_awkward_sizes(self) -> None:
        for name, cases in AWKWARD.items():
            self.assertIn("verified", self.output(command(name, f"{cases[1]} --verify")))
            if KIND != "opencl":  # where each compilation takes seconds
                self.verify(name, cases[0])

    @cpu_only
    def test_any_number_of_workers(self) -> None:
        for workers in "1", "2", "8":
            with mock.patch.dict(os.environ, CNC_WORKERS=workers):
                for name, cases in AWKWARD.items():
                    for arguments in cases:
                        self.verify(name, arguments)

    @cpu_only
    def test_openmp_baselines(self) -> None:
        with mock.patch.dict(os.environ, OMP_NUM_THREADS="3"):
            for name, cases in AWKWARD.items():
                self.verify(name, f"{cases[1]} --run=openmp")

    def test_demo_says_where_it_ran(self) -> None:
        report = self.output(command("hotspot", "--demo 37 1 9 --band=5"))
        steps = r"\d+" if LAUNCHER else 72  # the bands depend on the ranks
        self.assertRegex(report, f"agrees with a serial loop\nran {steps} steps on {KIND}.*\ntook ")


@cpu_only
class Known(Rodinia):
    def test_hotspot_takes_one_step_by_the_formula(self) -> None:
        (self.folder / "t").write_text("300\n400\n500\n700\n")
        (self.folder / "p").write_text("1000\n0\n0\n0\n")
        gain, upwards = 1e-3 / (0.5 * 1.75e6 * 0.0005 * 0.008**2), 100 * 0.008**2 / 0.0005
        flows = {300: 1000 + 30, 400: 20, 500: 0, 700: -50}
        heated = [t + gain * (flow + (80 - t) * upwards) for t, flow in flows.items()]
        written = numbers(self.result("hotspot", "--dt=1e-3 2 1 1 t p"))
        self.assertEqual(written[::2], [0, 1, 2, 3])
        self.assert_near(written[1::2], heated, 1e-3)

    def test_srad_only_moves_brightness_about(self) -> None:
        before, after = (numbers(self.result("srad", f"9 7 0 8 0 6 0.5 {n} --out")) for n in (1, 9))
        self.assertAlmostEqual(sum(after), sum(before), delta=1e-3)
        self.assertLess(max(after) - min(after), 0.8 * (max(before) - min(before)))

    def test_nw(self) -> None:
        self.assertEqual(self.output(command("nw", "2048 10")), "score 21\n")
        self.assertIn("score 21\nsum -21956916344\n-20480 ", self.result("nw", "2048 10 --out"))

    def test_lud_has_a_closed_form(self) -> None:
        r, n = math.exp(-0.001), 45
        factors = [
            r ** abs(i - j) * (1 if j < i else 10 if i == 0 else 10 * (1 - r * r))
            for i in range(n)
            for j in range(n)
        ]
        self.assert_near(numbers(self.result("lud", f"-s {n} --tile=16 --out")), factors, 2e-3)

    def test_pathfinder(self) -> None:
        costs = numbers(self.result("pathfinder", "100000 100 20 --out"))
        self.assertEqual((len(costs), min(costs), sum(costs)), (100000, 101, 14342223))

    def test_kmeans_breaks_ties_downwards_and_keeps_empty_centres(self) -> None:
        (self.folder / "points").write_text("a 4\nb 4\nc 0\nd 8\n")
        self.assertEqual(
            self.result("kmeans", "-i points -m 2 -n 2 --out"),
            "iterations 2\n0: 4.000000\n1: 4.000000\nmembership 0 0 0 0\n",
        )

    def test_bfs_starts_at_the_source_and_follows_directions(self) -> None:
        (self.folder / "graph").write_text("4\n0 1\n1 1\n2 2\n4 0\n1\n4\n1 9\n2 9\n3 9\n3 9\n")
        self.output(command("bfs", "graph"))
        self.assertEqual(
            (self.folder / "result.txt").read_text(),
            "0) cost:-1\n1) cost:0\n2) cost:1\n3) cost:2\n",
        )

    def test_heartwall_follows_a_moving_texture(self) -> None:
        def frame(f: int) -> list[bytes]:
            return [
                bytes(pow(7, (y - f) * 64 + x + 2 * f, 1021) % 256 for x in range(41))
                for y in range(30)
            ]

        (self.folder / "input.txt").write_text("3 12 10 0.87\n1 0\n10\n20\n")
        for top_down in False, True:
            (self.folder / "v.avi").write_bytes(avi([frame(f) for f in range(4)], top_down))
            result = self.result("heartwall", "v.avi 3 --verify --out")
            self.assertIn("Total AVI Frames: 4\nFrames Processed: 3\n", result)
            self.assertIn("---Frame 2---\n--endo--\n12\t\n16\t\n", result)

    def test_heartwall_loses_its_point_in_a_blank_video(self) -> None:
        (self.folder / "input.txt").write_text("3 12 10 0.87\n1 0\n10\n20\n")
        (self.folder / "v.avi").write_bytes(avi([[bytes([9] * 40)] * 30] * 2))
        self.assertIn("--endo--\n-5\t\n5\t\n", self.result("heartwall", "v.avi 2 --verify --out"))


@unittest.skipUnless(REFERENCES.is_dir(), "the reference files are absent")
class Published(Rodinia):
    def check(self, name: str, arguments: str, absolute: float = 0, relative: float = 0) -> None:
        for file in (REFERENCES / name).iterdir():
            (self.folder / file.name).symlink_to(file)
        result = self.result(name, arguments)
        expected = next(self.folder.glob("expected*")).read_text()
        if not absolute:
            self.assertEqual(result, expected)
        self.assertEqual(result.count("\n"), expected.count("\n"))
        self.assertEqual(len(numbers(result)), len(numbers(expected)))
        for value, wanted in zip(numbers(result), numbers(expected)):
            self.assertAlmostEqual(value, wanted, delta=absolute + relative * abs(wanted))

    def test_hotspot(self) -> None:
        self.check("hotspot", "64 2 500 temp_64 power_64", 5e-3)

    def test_srad(self) -> None:
        self.check("srad", "128 128 0 31 0 31 0.5 10 --out", 2e-4)

    def test_nw(self) -> None:
        self.check("nw", "2048 10 --out")

    def test_lud(self) -> None:
        self.check("lud", "-s 64 --tile=16 --out", 2e-3)
        self.assertIn("verified", self.output(command("lud", "-i 64.dat --tile=16 -v")))

    def test_pathfinder(self) -> None:
        self.check("pathfinder", "1000 100 20 --out")

    def test_kmeans(self) -> None:
        self.check("kmeans", "-i 100 -m 5 -n 5 --out", 1e-4, 1e-5)

    def test_bfs(self) -> None:
        self.check("bfs", "graph4096.txt --out")

    def test_heartwall(self) -> None:
        self.check("heartwall", "synthetic:1 12 --out")


if __name__ == "__main__":
    main()
