"""Calls the graph smooth.cnc from Python, with NumPy arrays.

    cnc build smooth.cnc --shared -o libsmooth.so
    python3 smooth.py ./libsmooth.so
"""

import ctypes
import sys

import numpy as np
from numpy.typing import ArrayLike, NDArray

CNC_OK = 0


class Params(ctypes.Structure):
    """smooth_params: the graph's $param values, in the order declared."""

    _fields_ = [("rows", ctypes.c_int), ("columns", ctypes.c_int), ("radius", ctypes.c_int)]


def load(path: str) -> ctypes.CDLL:
    """Declares the functions of smooth.cnc.h that are used here. Keys are int64_t."""
    library = ctypes.CDLL(path)
    graph, key, status = ctypes.c_void_p, ctypes.c_int64, ctypes.c_int
    matrix = np.ctypeslib.ndpointer(np.float32, ndim=2, flags="C_CONTIGUOUS")

    def declare(name: str, result: type | None, *arguments: type) -> None:
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments

    declare("smooth_create", graph, ctypes.POINTER(Params), ctypes.c_void_p)
    declare("smooth_lend_range_samples", status, graph, key, key, matrix)
    declare("smooth_run", status, graph)
    declare("smooth_get_range_smoothed", status, graph, key, key, matrix)
    declare("smooth_error", ctypes.c_char_p, graph)
    declare("smooth_destroy", None, graph)
    return library


def smooth(library: ctypes.CDLL, matrix: ArrayLike, radius: int) -> NDArray[np.float32]:
    """Other Python threads carry on while the graph runs, since ctypes releases the GIL."""
    samples = np.ascontiguousarray(matrix, np.float32)
    smoothed = np.empty_like(samples)
    rows, columns = samples.shape

    graph = library.smooth_create(Params(rows, columns, radius), None)
    try:
        library.smooth_lend_range_samples(graph, 0, rows, samples)  # which outlives the graph
        if (
            library.smooth_run(graph) != CNC_OK  # also reports a failed create or put
            or library.smooth_get_range_smoothed(graph, 0, rows, smoothed) != CNC_OK
        ):
            raise RuntimeError(library.smooth_error(graph).decode())
    finally:
        library.smooth_destroy(graph)
    return smoothed


def main(path: str = "./libsmooth.so") -> None:
    noise = np.random.default_rng(1).normal(size=(100, 10000))
    smoothed = smooth(load(path), noise, radius=12)
    print(f"standard deviation: {noise.std():.2f} before, {smoothed.std():.2f} after")


if __name__ == "__main__":
    main(*sys.argv[1:])
