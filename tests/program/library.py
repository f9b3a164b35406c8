"""examples/python: a library from `cnc build --shared`, called through ctypes."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import CNC, HERE, SKIP, environment

EXAMPLE = HERE.parents[1] / "examples" / "python"
sys.path.insert(0, str(EXAMPLE))

try:
    import numpy as np
    from smooth import load, smooth
except ImportError:
    sys.exit(SKIP)


class Library(unittest.TestCase):
    path: str

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.path = str(Path(folder.name) / "libsmooth.so")
        command = [CNC, "build", str(EXAMPLE / "smooth.cnc"), "--shared", "-o", cls.path]
        subprocess.run(command, env=environment({}), check=True)

    def test_it_agrees_with_numpy(self) -> None:
        window = np.ones(7)
        for shape in [(5, 64), (3, 33)]:
            matrix = np.asfortranarray(np.random.default_rng(2).random(shape))
            counts = np.convolve(np.ones(shape[1]), window, "same")
            expected = [np.convolve(row, window, "same") / counts for row in matrix]
            np.testing.assert_allclose(smooth(load(self.path), matrix, 3), expected, 1e-5)

    def test_a_failure_is_an_exception(self) -> None:
        with self.assertRaisesRegex(RuntimeError, "radius not negative"):
            smooth(load(self.path), [[1.0]], -1)

    def test_the_script(self) -> None:
        output = subprocess.check_output([sys.executable, str(EXAMPLE / "smooth.py"), self.path])
        self.assertEqual(output, b"standard deviation: 1.00 before, 0.20 after\n")


if __name__ == "__main__":
    unittest.main()
