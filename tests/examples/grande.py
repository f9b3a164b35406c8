#!/usr/bin/env python3
"""The Java Grande programs in the folder $PROGRAMS: at size A against the published values, and at
awkward sizes against their serial loops."""

from on_device import DeviceTest, command, cpu_only, main, sizes

GRIDS = sizes("1 --size=7", "3 --size=1", "15 --size=7", "30 --size=7")
AWKWARD = {
    "series": sizes("1", "67"),
    "sor": tuple(f"{grid} --sweeps=5 {order}" for grid in GRIDS for order in ("", "--red-black")),
    "crypt": sizes("1", "200000 --seed=1 --standard", "200001 --seed=1", "1001 --seed=2"),
    "sparsematmult": sizes("1 --size=7", "60 --size=1", "100 --size=7 --passes=3"),
    "lufact": sizes("1", "16", "37 --size=1", "37"),
}


class Grande(DeviceTest):
    def figures(self, name: str, arguments: str) -> dict[str, str]:
        lines = self.output(command(name, arguments)).splitlines()
        return {label: value for label, _, value in (line.partition(" ") for line in lines)}

    def assert_figures(
        self, name: str, arguments: str, tolerance: float, **expected: float
    ) -> None:
        figures = self.figures(name, arguments)
        values = [float(figures[label]) for label in expected]
        self.assert_near(values, list(expected.values()), tolerance)

    def test_series(self) -> None:
        first = {"a0": 2.8729524964837996, "b0": 0, "b3": -0.8143461113044298}
        self.assert_figures("series", "4", 1e-12, **first)
        self.assert_figures("series", "778", 1e-9, a777=-0.002990065117, b777=-0.008192321649)
        self.assert_figures("series", "A", 1e-9, a9999=1.116104667536, b9999=1.881969189396)

    def test_sor(self) -> None:
        self.assert_figures("sor", "A", 1e-12, sum=0.4984199298207158)
        self.assert_figures("sor", "A --red-black", 1e-12, sum=0.498574406322512)

    def test_crypt(self) -> None:
        for arguments, first, crc in [
            ("A", "b494a0ba72d2f77e", "abed2ebc"),
            ("A --standard", "2539901112d6cd7e", "bf20e52f"),
        ]:
            figures = self.figures("crypt", f"{arguments} --verify")
            self.assertEqual(figures, {"verified": "", "first": first, "crc32": crc})

    def test_sparsematmult(self) -> None:
        self.assert_figures("sparsematmult", "A", 1e-10, sum=75.02484945753453)

    def test_lufact(self) -> None:
        figures = self.figures("lufact", "A --verify")
        self.assertLessEqual(float(figures["residual"]), 6)
        self.assertLessEqual(float(figures["error"]), 1e-9)

    def test_awkward_sizes(self) -> None:
        for name, cases in AWKWARD.items():
            for arguments in cases:
                self.assertIn("verified", self.figures(name, f"{arguments} --verify"))

    @cpu_only
    def test_openmp_baselines(self) -> None:
        for name, cases in AWKWARD.items():
            for arguments in cases:
                done = self.launch(command(name, f"{arguments} --run=openmp --verify"), 0)
                self.assertIn("verified", done.stdout)

    @cpu_only
    def test_usage(self) -> None:
        for name in AWKWARD:
            self.assertIn(f"Usage: {name}", self.launch(command(name, "--help"), 0).stdout)
            for arguments, message in ("D", "SIZE"), ("0", "SIZE"), ("A B", "B"), ("--n=3", "--n"):
                self.assert_fails(command(name, arguments), 2, message)

    @cpu_only
    def test_a_singular_matrix_is_an_error(self) -> None:
        self.assert_fails(command("lufact", "C"), 1, "rows 0 and 1024 are equal")


if __name__ == "__main__":
    main()
