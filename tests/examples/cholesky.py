#!/usr/bin/env python3
"""examples/cholesky, by its own residual and against a determinant from plain loops."""

import math
import os
from operator import mul
from unittest import mock

from on_device import DeviceTest, cpu_only, main


def command(arguments: str) -> list[str]:
    return [os.path.join(os.environ["PROGRAMS"], "cholesky"), *arguments.split()]


def entry(n: int, row: int, column: int) -> float:
    bits = (row * 0x9E3779B1 + column * 0x7FEB352D) % 2**32
    bits = (bits ^ bits >> 15) * 0x846CA68B % 2**32
    return (bits ^ bits >> 16) / 2**32 - 0.5 + n * (row == column)


def log_determinant(n: int) -> float:
    factor: list[list[float]] = []
    for i in range(n):
        row: list[float] = []
        for j, above in enumerate(factor):
            row.append((entry(n, i, j) - sum(map(mul, row, above))) / above[j])
        factor.append([*row, math.sqrt(entry(n, i, i) - sum(map(mul, row, row)))])
    return 2 * math.fsum(math.log(row[-1]) for row in factor)


class Cholesky(DeviceTest):
    def check(self, output: str, n: int) -> None:
        self.assertIn("verified", output)
        self.assert_near([float(output.split("log det = ")[1])], [log_determinant(n)], 1e-11 * n)

    def test_any_order_and_tile(self) -> None:
        for n, options in (1, ""), (97, "--tile=8"), (301, ""), (150, "--tile=64 --generate"):
            self.check(self.output(command(f"--n={n} {options} --verify")), n)

    def test_a_quarter_of_the_memory_gives_the_same_result(self) -> None:
        run = command("1024 --tile=128 --verify")
        whole = self.output(run)
        with mock.patch.dict(os.environ, CNC_DEVICE_MEMORY="1152K"):
            self.assertEqual(self.output(run), whole)

    @cpu_only
    def test_the_baseline_agrees(self) -> None:
        run = command("200 --tile=48 --run=serial --verify")
        self.check(self.launch(run, 0).stdout, 200)

    @cpu_only
    def test_wrong_usage(self) -> None:
        self.assert_fails(command("--n=0"), 2, "n must be from 1")
        self.assertIn("--tile", self.launch(command("--help"), 0).stdout)


if __name__ == "__main__":
    main()
