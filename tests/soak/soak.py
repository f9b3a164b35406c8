#!/usr/bin/env python3
"""Builds random graphs with $CNC, runs each at several sizes in every configuration, and compares
them with the oracle. The exit status is 0, 1 after a difference, or 77 if all were skipped."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from cases import Case, judge, random_cases, reports, script
from generator import generate
from model import Graph
from shrink import shrink
from writer import write_program

HERE = Path(__file__).resolve().parent
CNC = os.environ.get("CNC", "cnc")
TIME_LIMIT = 300
FORMS: dict[str, list[str]] = {"planned": [], "no-plan": ["--no-plan"]}

# Each group has settings, under each of which both forms of a program are run. Beside a device, more
# workers give its thread helpers.
GROUPS = {
    "cpu": [f"CNC_WORKERS={n}" for n in (1, 2, 3, 8)] + ["CNC_WORKERS=4 CNC_CHECK=1"],
    "opencl": [
        "CNC_DEVICES=opencl CNC_WORKERS=8",
        "CNC_DEVICES=cpu,opencl CNC_CHECK=1",
        "CNC_DEVICES=opencl CNC_DEVICE_MEMORY=16K CNC_WORKERS=4",
        "CNC_DEVICES=opencl:0,opencl:1",
    ],
    "cuda": [
        "CNC_DEVICES=cuda CNC_WORKERS=8",
        "CNC_DEVICES=cpu,cuda CNC_CHECK=1",
        "CNC_DEVICES=cuda CNC_DEVICE_MEMORY=16K CNC_WORKERS=4",
    ],
    "openmp": ["CNC_DEVICES=openmp"],
    "mpi": ["RANKS=2 CNC_WORKERS=2", "RANKS=3 CNC_WORKERS=1"],
}

ENVIRONMENT = {
    "CFLAGS": "-O0",
    "POCL_DEVICES": "pthread pthread",
    "POCL_WORK_GROUP_SPECIALIZATION": "0",
    **{name: value for name, value in os.environ.items() if not name.startswith("CNC_")},
    "CNC_DEVICES": "cpu",
    "CNC_WORKERS": "2",
}


@dataclass
class Failure:
    case: Case
    form: str
    setting: str
    problem: str

    @property
    def kind(self) -> str:
        return self.problem.split(":")[0]


def call(command: list[str | Path], setting: str = "") -> subprocess.CompletedProcess[str]:
    variables = {word.split("=")[0]: word.split("=")[1] for word in setting.split()}
    return subprocess.run(
        ["timeout", str(TIME_LIMIT), *command],
        env=ENVIRONMENT | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )


def present_settings(groups: list[str]) -> list[str]:
    found = {line.split()[0] for line in call([CNC, "devices"]).stdout.splitlines() if line.strip()}
    found |= {"cpu:0"} | ({"mpi:0"} if shutil.which(os.environ.get("MPIRUN", "mpirun")) else set())
    for group in groups:
        if f"{group}:0" not in found:
            print(f"skipped: {group}")
    settings = [s for group in groups if f"{group}:0" in found for s in GROUPS[group]]
    return [s for s in settings if "opencl:1" not in s or "opencl:1" in found]


def build(graph: Graph, form: str, folder: Path) -> str:
    """Says what is wrong, if anything."""
    write_program(graph, folder)
    sources: list[str | Path] = [folder / "soak.cnc", folder.parent / "host.o"]
    built = call([CNC, "build", *sources, *FORMS[form], "-o", folder / form, "--", "-I", HERE])
    errors = [line for line in built.stderr.splitlines() if "error" in line] or [built.stderr]
    return f"not built: {errors[0]}" if built.returncode else ""


def run(cases: list[Case], form: str, setting: str, folder: Path) -> Failure | None:
    command: list[str | Path] = [folder / form, folder / "script"]
    if "RANKS" in setting:
        command.insert(0, HERE.parent / "dist" / "on_ranks.sh")
    ran = call(command, setting)
    results = reports(ran.stdout)
    for case, result in zip(cases, results):
        if problem := judge(case, *result):
            return Failure(case, form, setting, problem)
    if ran.returncode == 0 and len(results) == len(cases):
        return None
    problem = f"ended with {ran.returncode}: {ran.stderr[-1500:]}"
    return Failure(cases[min(len(results), len(cases) - 1)], form, setting, problem)


def check(cases: list[Case], forms: list[str], settings: list[str], folder: Path) -> Failure | None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "script").write_text("".join(map(script, cases)))
    for form in forms:
        if problem := build(cases[0].graph, form, folder):
            return Failure(cases[0], form, settings[0], problem)
        for setting in settings:
            if failure := run(cases, form, setting, folder):
                return failure
    return None


def leave_behind(seed: int, failure: Failure, folder: Path, shrinks: bool) -> None:
    def repeat(case: Case) -> Failure | None:
        return check([case], [failure.form], [failure.setting], folder)

    def fails(case: Case) -> bool:
        again = repeat(case)
        return again is not None and again.kind == failure.kind

    case = shrink(failure.case, fails) if shrinks else failure.case
    problem = (repeat(case) or failure).problem
    print(f"seed {seed}, {case.sizes}: {problem}")
    print(f"  to repeat: {failure.setting} {folder / failure.form} {folder / 'script'}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--graphs", type=int, default=10_000, help="how many seeds")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="or stop after these")
    parser.add_argument("--sizes", type=int, default=6, help="small cases of each graph")
    parser.add_argument("--no-shrink", action="store_true", help="leave failures as they are")
    options = parser.parse_args()
    if unknown := set(options.groups) - GROUPS.keys():
        parser.error(f"there is no group named {unknown.pop()}")
    settings = present_settings(options.groups or list(GROUPS))
    if not settings:
        return 77

    work = Path(tempfile.mkdtemp(prefix="cnc-soak-"))
    ENVIRONMENT["XDG_CACHE_HOME"] = str(work / "cache")
    compiler = shlex.split(os.environ.get("CC", "cc"))
    host: list[str | Path] = ["-c", HERE / "host.c", "-I", HERE.parents[1], "-o", work / "host.o"]
    subprocess.run([*compiler, *host], check=True)
    deadline = time.monotonic() + 60 * options.minutes
    count: Counter[str] = Counter()
    for seed in range(options.first, options.first + options.graphs):
        if time.monotonic() > deadline:
            break
        cases = random_cases(generate(seed), seed, options.sizes)
        failure = check(cases, list(FORMS), settings, work / str(seed))
        count.update(graphs=1, cases=len(cases), failed=int(failure is not None))
        if failure:
            leave_behind(seed, failure, work / str(seed), not options.no_shrink)
        else:
            shutil.rmtree(work / str(seed))
        shutil.rmtree(work / "cache", ignore_errors=True)

    print(
        f"{count['graphs']} graphs, in {count['cases']} cases and "
        f"{len(FORMS) * len(settings)} configurations: {count['failed']} failed"
    )
    if not count["failed"]:
        shutil.rmtree(work)
    return 1 if count["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
