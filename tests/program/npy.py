"""NumPy reads what the generated main writes, and the other way round."""

import sys
import unittest
from pathlib import Path
from typing import Any

from harness import SKIP, ProgramTest

try:
    import numpy as np
except ImportError:
    sys.exit(SKIP)

Array = np.ndarray[Any, Any]
write_array: Any = np.lib.format.write_array

POINT = np.dtype([("x", "f4"), ("count", "i4")])
TYPES: dict[str, Any] = {
    "bool": np.bool_,
    "signed char": np.byte,
    "short": np.short,
    "int": np.intc,
    "long long": np.longlong,
    "size_t": np.uintp,
    "uint8_t": np.uint8,
    "uint16_t": np.uint16,
    "uint32_t": np.uint32,
    "int64_t": np.int64,
    "float": np.float32,
    "double": np.float64,
    "long double": np.longdouble,
    "point": POINT,
}
SHAPE = (2, 3, 4)


def extremes(dtype: Any) -> Array:
    """Of SHAPE, with the type's least and greatest values."""
    values = np.arange(24).astype(dtype)
    if values.dtype.kind in "iuf":
        limits: Any = np.finfo(dtype) if values.dtype.kind == "f" else np.iinfo(dtype)
        values[1], values[2] = limits.min, limits.max
    if values.dtype.kind == "f":
        values[3:6] = np.nan, -np.inf, np.finfo(dtype).tiny / 4
    return values.reshape(SHAPE)


class EveryType(ProgramTest):
    @classmethod
    def write_graph(cls, folder: Path) -> Path:
        (folder / "point.h").write_text("typedef struct { float x; int count; } point;\n")
        text = '$include "point.h";\n$param int use;\n'
        for n, name in enumerate(TYPES):
            text += f"[{name} x{n}[4] : i, j];\n[x{n}] -> env;\n"
            text += f"env -> [x{n} : {{0..2}}, {{0..3}}] $when(use == {n});\n"
        (folder / "types.cnc").write_text(text)
        return folder / "types.cnc"

    def given(self, name: str, array: Array, version: int = 1) -> str:
        with open(self.folder / "in.npy", "wb") as file:
            write_array(file, array, (version, 0))
        n = list(TYPES).index(name)
        return f"--use={n} --in x{n}=in.npy --out x{n}=out.npy"

    def through(self, name: str, array: Array, version: int = 1) -> Array:
        self.assertEqual(self.output(self.given(name, array, version)), "")
        result: Array = np.load(self.folder / "out.npy")
        self.assertEqual(result.shape, SHAPE)
        return result

    def test_each_type_in_each_version_and_order(self) -> None:
        for name, dtype in list(TYPES.items())[:-1]:
            array = extremes(dtype)
            swapped = array.astype(array.dtype.newbyteorder())
            forms = [array, swapped, np.asfortranarray(array), np.asfortranarray(swapped)]
            for n, form in enumerate(forms):
                result = self.through(name, form, n % 3 + 1)
                self.assertEqual(result.dtype, array.dtype)
                np.testing.assert_array_equal(result, array, name)

    def test_records_pass_as_bytes(self) -> None:
        points = np.array([(n / 2, -n) for n in range(24)], POINT).reshape(SHAPE)
        for form in [points, points.view("V8"), np.asfortranarray(points)]:
            np.testing.assert_array_equal(self.through("point", form).view(POINT), points)
        self.refuses(self.given("point", points.astype(POINT.newbyteorder())), "byte order")
        self.refuses(self.given("point", extremes("f4")), "point, of 8 bytes, but found float32")

    def test_a_type_is_converted_if_no_value_changes(self) -> None:
        for name, array in [
            ("float", extremes(np.float16)),
            ("double", extremes(np.float32)),
            ("int64_t", extremes(np.int8)),
            ("uint8_t", np.arange(24.0).reshape(SHAPE)),
        ]:
            np.testing.assert_array_equal(self.through(name, array), array)

    def test_a_lossy_type_names_both(self) -> None:
        for name, value, message in [
            ("float", 0.1, "expected float (float32), but found float64"),
            ("int", 1.5, "value 1.5 at (0, 0, 0)"),
            ("int", np.nan, "found float64"),
            ("double", 2**53 + 1, "value 9007199254740993"),
            ("uint32_t", -1, "found int64"),
            ("int64_t", 2**63, "found uint64"),
            ("bool", 2, "expected bool"),
            ("double", 1j, "found complex128"),
            ("double", "1", "found str"),
            ("double", None, "found object"),
        ]:
            self.refuses(self.given(name, np.full(SHAPE, value)), message)

    def test_shapes(self) -> None:
        array = extremes(np.intc)
        for shape in [(24,), (2, 3, 2, 2), (1, 2, 3, 4)]:
            np.testing.assert_array_equal(self.through("int", array.reshape(shape)), array)
        for wrong in [(3, 2, 4), (4, 3, 2), (2, 3, 5), (0,), ()]:
            arguments = self.given("int", np.zeros(wrong))
            self.refuses(arguments, "shape (2, 3, 4)", f"found the shape {wrong}")

    def test_a_file_cut_anywhere_is_refused(self) -> None:
        arguments = self.given("int", extremes(np.intc))
        whole = (self.folder / "in.npy").read_bytes()
        for length in [0, 3, 6, 9, 60, 128, len(whole) - 1]:
            (self.folder / "in.npy").write_bytes(whole[:length])
            self.refuses(arguments, "in.npy: it")


class Shapes(ProgramTest):
    graph = "shapes.cnc"

    def test_the_shape_is_the_extents_of_the_keys_and_then_the_length(self) -> None:
        for use, name, shape in [(1, "single", ()), (2, "grid", (2, 3)), (6, "some", (2, 2))]:
            array = np.arange(np.prod(shape)).reshape(shape)
            np.save(self.folder / "in.npy", array)
            self.output(f"--use={use} --in {name}=in.npy --out {name}=out.npy --out rows=none.npy")
            result = np.load(self.folder / "out.npy")
            self.assertEqual((result.shape, result.tolist()), (shape, array.tolist()))
            self.assertEqual(np.load(self.folder / "none.npy").size, 0)


if __name__ == "__main__":
    unittest.main()
