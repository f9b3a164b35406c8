#!/usr/bin/env python3
"""Measures what a step costs, here and in other runtimes, and prints each figure by its target.

Every result is compared with the serial loop's. A wrong one gives exit status 1; a missed target
does not.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, NamedTuple, Optional, Union

SOURCE = Path(__file__).resolve().parents[3]
OURS = ["planned", "no-plan"]
RUNTIMES = ["serial", *OURS, "onetbb", "openmp", "starpu"]
STENCIL_WIDTH = 64


class Job(NamedTuple):
    """One of the graphs of job.h."""

    graph: str
    size: int
    rounds: int = 0

    def steps(self) -> int:
        if self.graph == "fibonacci":  # one for each call, and one more for each that has two
            before, leaves = 1, 1
            for _ in range(self.size - 1):
                before, leaves = leaves, before + leaves
            return 3 * leaves - 2
        if self.graph == "tree":
            return (2 << self.size) - 1
        return self.size * (STENCIL_WIDTH if self.graph == "stencil" else self.size)


class Timing(NamedTuple):
    ns_per_step: float
    peak_mib: float


@dataclass
class Bench:
    build: Path
    runtimes: list[str]
    graphs: list[str]
    workers: int
    repeats: int

    def ours(self) -> list[str]:
        return [runtime for runtime in self.runtimes if runtime in OURS]

    def launch(self, runtime: str, job: Job, workers: int, repeats: int) -> tuple[Timing, set[int]]:
        arguments = [str(part) for part in (runner(self.build, runtime), *job, workers, repeats)]
        outcome = json.loads(output_of(arguments))
        seconds = statistics.median(run["seconds"] for run in outcome["runs"])
        timing = Timing(1e9 * seconds / job.steps(), outcome["peak_bytes"] / 2**20)
        return timing, {run["result"] for run in outcome["runs"]}

    def measure(self, runtime: str, job: Job, workers: int = 0, repeats: int = 0) -> Timing:
        timing, results = self.launch(
            runtime, job, workers or self.workers, repeats or self.repeats
        )
        if results != self.launch("serial", job, 1, 1)[1]:
            sys.exit(f"{runtime} and the serial loop disagree on {job}")
        return timing

    def ns_per_round(self) -> float:
        job = Job("stencil", 10, 20_000)
        return self.measure("serial", job).ns_per_step / job.rounds


def runner(build: Path, runtime: str) -> Path:
    return build / "tests/bench/scheduling" / runtime


def output_of(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def row(label: str, *cells: Union[str, float]) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:,.1f}" for cell in cells)
    print(f"  {label:12}" + "".join(f"{text:>18}" for text in texts), flush=True)


def figure(
    label: str, value: float, most: Optional[float] = None, least: Optional[float] = None
) -> None:
    target = ""
    if most is not None:
        target = f"at most {most:g}: {'met' if value <= most else 'MISSED'}"
    elif least is not None:
        target = f"at least {least:g}: {'met' if value >= least else 'MISSED'}"
    print(f"  {label:56}{value:10.3f}   {target}".rstrip(), flush=True)


def report_steps(bench: Bench) -> None:
    """Nanoseconds per step, with the graph's creation"""
    sizes = {"wavefront": 1000, "stencil": 16_000, "tree": 19, "fibonacci": 27}
    jobs = [Job(graph, sizes[graph]) for graph in bench.graphs]
    row("", *(f"{job.graph} {job.size}" for job in jobs))
    costs: dict[str, list[float]] = {}
    for runtime in bench.runtimes:
        costs[runtime] = [bench.measure(runtime, job).ns_per_step for job in jobs]
        row(runtime, *costs[runtime])

    for runtime in bench.ours() if "onetbb" in costs else []:
        for job, ours, theirs in zip(jobs, costs[runtime], costs["onetbb"]):
            most = {"planned": 0.1, "no-plan": 0.25}[runtime]
            has_target = job.graph in ("wavefront", "stencil")
            figure(
                f"{runtime} over onetbb, {job.graph}", ours / theirs, most if has_target else None
            )


def metg(bench: Bench, runtime: str, ns_per_round: float) -> float:
    """Doubles the work in a step until half of the workers' time goes to it, and interpolates."""
    rounds, efficiency, grain = 4, 0.0, 0.0
    while efficiency < 0.5 and rounds * ns_per_round < 1e6:
        rounds *= 2
        last_efficiency, last_grain = efficiency, grain
        steps = 5e7 * bench.workers / max(grain, rounds * ns_per_round, 500)  # about 50 ms
        job = Job("stencil", max(int(steps / STENCIL_WIDTH), 4), rounds)
        grain = bench.measure(runtime, job).ns_per_step * bench.workers
        efficiency = rounds * ns_per_round / grain
    if efficiency < 0.5:
        return float("inf")
    return last_grain + (grain - last_grain) * (0.5 - last_efficiency) / (
        efficiency - last_efficiency
    )


def report_metg(bench: Bench) -> None:
    """METG: microseconds of a worker's time per stencil step, at 50% parallel efficiency"""
    ns_per_round = bench.ns_per_round()
    for runtime in bench.runtimes:
        if runtime != "serial":
            target = 0.5 if runtime == "planned" else None
            figure(runtime, metg(bench, runtime, ns_per_round) / 1000, target)


def report_scaling(bench: Bench) -> None:
    """Scaling on two cores, with steps of 10 microseconds unless they are empty"""
    cores = os.sched_getaffinity(0)
    if len(cores) < 2:
        print("  needs two cores")
        return
    os.sched_setaffinity(0, sorted(cores)[:2])
    rounds = int(10_000 / bench.ns_per_round())
    for runtime in bench.ours():
        for job in Job("wavefront", 140, rounds), Job("stencil", 300, rounds):
            one, two, eight = (bench.measure(runtime, job, n).ns_per_step for n in (1, 2, 8))
            figure(f"{runtime} {job.graph}: speed-up of 2 workers over 1", one / two, least=1.8)
            figure(f"{runtime} {job.graph}: time of 8 workers over 2", eight / two, most=1.2)
        for job in Job("wavefront", 1000), Job("stencil", 16_000):
            two, eight = (bench.measure(runtime, job, n).ns_per_step for n in (2, 8))
            figure(f"{runtime} {job.graph}, empty: time of 8 workers over 2", eight / two, most=1.2)
    os.sched_setaffinity(0, cores)


def report_memory(bench: Bench) -> None:
    """A hundred million steps, against ten million"""
    for runtime in bench.ours():
        for graph, tenth, whole in ("wavefront", 3162, 10_000), ("stencil", 160_000, 1_600_000):
            small = bench.measure(runtime, Job(graph, tenth), repeats=min(bench.repeats, 3))
            large = bench.measure(runtime, Job(graph, whole), repeats=1)
            name, planned = f"{runtime} {graph} {whole}", runtime == "planned"
            figure(f"{name}: peak resident MiB", large.peak_mib, 64 if planned else None)
            figure(f"{name}: ns per step", large.ns_per_step)
            ratio = large.ns_per_step / small.ns_per_step
            figure(f"{name}: that over a tenth's", ratio, 1.1 if planned else None)


def seconds_of(command: list[str], repeats: int) -> float:
    """The median, after a run that fills the caches."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        output_of(command)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def report_commands(bench: Bench) -> None:
    """Seconds for a command"""
    cnc = str(bench.build / "translator/commands/cnc")
    for graph in sorted((SOURCE / "examples").rglob("*.cnc")):
        figure(
            f"cnc check {graph.name}", seconds_of([cnc, "check", str(graph)], bench.repeats), 0.3
        )
    run = [cnc, "run", str(SOURCE / "examples/tutorial/paths/paths.cnc"), "--n=4"]
    figure("cnc run paths.cnc --n=4, unchanged", seconds_of(run, bench.repeats), 0.05)


REPORTS: dict[str, Callable[[Bench], None]] = {
    "steps": report_steps,
    "metg": report_metg,
    "scaling": report_scaling,
    "memory": report_memory,
    "commands": report_commands,
}
GRAPHS = ["wavefront", "stencil", "tree", "fibonacci"]


def main() -> None:
    names = [*REPORTS, *RUNTIMES, *GRAPHS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with the target 'scheduling' made")
    parser.add_argument(
        "only", nargs="*", help=f"reports, runtimes and graphs; by default all: {' '.join(names)}"
    )
    parser.add_argument("--workers", type=int, default=2, help="default: 2")
    parser.add_argument("--repeats", type=int, default=5, help="runs in a median; default: 5")
    args = parser.parse_intermixed_args()
    if unknown := set(args.only) - set(names):
        parser.error(f"{', '.join(sorted(unknown))}: not among {' '.join(names)}")
    if min(args.workers, args.repeats) < 1:
        parser.error("--workers and --repeats must be at least 1")

    def chosen(every: list[str]) -> list[str]:
        return [name for name in every if name in args.only] or every

    built = [runtime for runtime in RUNTIMES if runner(args.build, runtime).is_file()]
    if absent := [
        name for name in RUNTIMES if name in ["serial", *args.only] and name not in built
    ]:
        parser.error(f"not built in {args.build}: {', '.join(absent)}")

    bench = Bench(args.build, chosen(built), chosen(GRAPHS), args.workers, args.repeats)
    print(f"{args.workers} workers, medians of {args.repeats}, load {os.getloadavg()[0]:.2f}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CACHE_HOME=scratch, STARPU_HOME=scratch)
        for name in chosen(list(REPORTS)):
            print(f"\n{REPORTS[name].__doc__}")
            REPORTS[name](bench)


if __name__ == "__main__":
    main()
