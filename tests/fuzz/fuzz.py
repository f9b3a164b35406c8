#!/usr/bin/env python3
"""Builds the libFuzzer targets with clang, and runs each under ASan and UBSan. FOLDER keeps their
corpora from one time to the next, and any input that fails."""

import argparse
import re
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "examples"))

from rodinia_files import avi
from sentences import Speaker

ELEMENT_TYPES = 8  # in data.c
SENTENCES = 10_000


def graphs() -> Iterator[bytes]:
    for folder in ("examples", "steps", "tests"):
        yield from (path.read_bytes() for path in sorted((ROOT / folder).rglob("*.cnc")))
    for path in sorted((ROOT / "tests/graph/cases").iterdir()):
        yield from path.read_bytes().split(b"\n\n")
    speaker = Speaker(seed=0)
    for number in range(SENTENCES):
        start = "$param int n; [int x : i]; <y : i>; (s : i);\n" if number % 2 else ""
        yield (start + speaker.statements()).encode()


def habanero_graphs() -> Iterator[bytes]:
    """The shell tests' graphs, alone and with their tunings; then random statements in either."""
    here_document = re.compile(rb"cat >\w+\.cnc(t?) <<'END'\n(.*?)^END", re.DOTALL | re.MULTILINE)
    for path in [*sorted(ROOT.glob("tests/habanero/*.sh")), ROOT / "tests/dist/habanero.sh"]:
        graph = b""
        for is_tuning, text in here_document.findall(path.read_bytes()):
            graph = graph if is_tuning else text
            yield graph + b"\f" + text if is_tuning else graph
    speaker = Speaker(seed=0)
    start = "[int x : i]; ($initialize : ()); (s : i) <- [x : i]; ($finalize : ());\n"
    for number in range(SENTENCES):
        yield (start + "\f" * (number % 2) + speaker.statements()).encode()


def arrays() -> Iterator[bytes]:
    for number, kind in enumerate(["|b1", "|i1", "<i4", ">u8", "<f4", "<f8", "<f2", "|V12"]):
        header = str({"descr": kind, "fortran_order": number % 3 == 0, "shape": (2, 3)}).encode()
        size = struct.pack("<I" if number % 2 else "<H", len(header))
        start = b"\x93NUMPY" + bytes([1 + number % 2, 0]) + size + header
        yield bytes([number]) + start + bytes(6 * int(kind[2:]))


def texts() -> Iterator[bytes]:
    for text in (b"1 0 1\n0 1 1\n", b"\xef\xbb\xbf# a\r\n-1.5e3, 0x1f;nan\r\n\r\n7\ttrue"):
        yield from (bytes([number]) + text for number in range(ELEMENT_TYPES))


def videos() -> Iterator[bytes]:
    for top_down in (False, True):
        yield avi([[bytes(range(5))] * 2] * 3, top_down)


@dataclass
class Target:
    sources: list[str]  # patterns
    seeds: Callable[[], Iterator[bytes]]
    flags: tuple[str, ...] = ()


READERS = ["tests/fuzz/data.c", "runtime/base/error.c", "runtime/base/values.c"]
READERS += [f"runtime/program/{name}.c" for name in ("array", "npy", "npy_header", "text")]
FRONT_END = [f"translator/{folder}/*.c" for folder in ("base", "syntax", "graph")]
HABANERO = [f"translator/{folder}/habanero/*.c" for folder in ("graph", "emit")]
TARGETS = {
    "graph": Target(["tests/fuzz/graph.c", "translator/emit/dot.c", *FRONT_END], graphs),
    "habanero": Target(["tests/fuzz/habanero.c", *HABANERO, *FRONT_END], habanero_graphs),
    "npy": Target(READERS, arrays, ("-DREADER=cnc_read_npy",)),
    "text": Target(READERS, texts, ("-DREADER=cnc_read_text",)),
    "avi": Target(["tests/fuzz/avi.c", "examples/rodinia/heartwall/video.c"], videos),
}


def dictionary(sources: list[Path]) -> str:
    """The short strings of a reader's source, among which are its keywords and operators."""
    word = re.compile(r'"[\w$<>=!:.&|-]{2,16}"')
    code = (re.sub(r"#include.*", "", path.read_text()) for path in sources)
    return "\n".join(sorted({found for text in code for found in word.findall(text)}))


def is_clean(target: Target, folder: Path, seconds: int) -> bool:
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds()):
        (corpus / f"seed-{number}").write_bytes(seed)
    sources = [path for pattern in target.sources for path in sorted(ROOT.glob(pattern))]
    flags = ["-g", "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"]
    flags += ["-D_GNU_SOURCE", f"-I{ROOT}", *target.flags]
    subprocess.run(["clang", *flags, *sources, "-o", folder / "fuzzer"], check=True)

    (folder / "words").write_text(dictionary(sources))
    options = [f"-max_total_time={seconds}", "-max_len=2000", "-timeout=20", "-dict=words"]
    with open(folder / "log", "w") as log:
        ran = subprocess.run(["./fuzzer", *options, "corpus"], cwd=folder, stderr=log, check=False)
    lines = (folder / "log").read_text(errors="replace").splitlines()
    print(f"{folder}:", *lines[-40 if ran.returncode else -1 :], sep="\n  ", flush=True)
    return ran.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--seconds", type=int, default=1200, help="for each")
    options = parser.parse_intermixed_args()
    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"there is no target named {unknown.pop()}")
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    names = options.targets or TARGETS
    results = [is_clean(TARGETS[name], options.folder / name, options.seconds) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
