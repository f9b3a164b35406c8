"""A case is a graph with values for its parameters: what the host does, and what must come of it."""

import math
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass

from expressions import evaluate
from model import Graph, Reference
from oracle import Item, Outcome, interpret, present

OK, STALLED, REQUIREMENT, DUPLICATE, MEMORY = 0, 1, 3, 4, 7
ROOMY_STEPS = 100  # a case with fewer can grow fourfold and still be quick to interpret


@dataclass
class Case:
    graph: Graph
    sizes: dict[str, int]
    outcome: Outcome


def make_case(graph: Graph, sizes: dict[str, int]) -> Case:
    return Case(graph, sizes, interpret(graph, sizes))


def random_cases(graph: Graph, seed: int, count: int) -> list[Case]:
    dice = random.Random(seed)
    width = dice.choice([0, 1, 2, 2, 5, 5, 70])  # only one, since a device compiles for each
    cases = []
    for fault in [0] * count + [1, 2, 3] * bool(graph.mutated):
        sizes = {
            "n": dice.choice([0, 1, 2, 3, 5, 8, 13]),
            "m": dice.choice([0, 1, 2, 3, 4, 7]),
            "w": width,
            "big": 3,
            "fault": fault,
        }
        cases.append(make_case(graph, sizes))

    # One more has strips, and keys on several pages.
    largest = max(cases[:count], key=lambda case: case.outcome.steps)
    larger = {"big": dice.randint(1024, 1200)}
    if largest.outcome.steps < ROOMY_STEPS:
        larger["n"] = 4 * largest.sizes["n"] + 1
    return [*cases, make_case(graph, largest.sizes | larger)]


# ---- The host's script ----


def words(*parts: object) -> str:
    return " ".join(map(str, parts))


def puts(case: Case, reference: Reference, dice: random.Random) -> Iterator[str]:
    items = reference.items
    values = {key: value for (x, key), value in case.outcome.given.items() if x is items}
    if items.shape in ("scalar", "array") and items.arity and not reference.when:
        if dice.random() < 0.6:
            box = [evaluate(e, case.sizes) for r in reference.ranges for e in (r.first, r.end)]
            data = b"".join(map(items.pack, values.values()))
            yield words(dice.choice(["copy", "lend", "lend"]), items.name, *box, "x" + data.hex())
            return
    for key, value in values.items():
        yield words("put", items.name, *key, len(value), "x" + items.pack(value).hex())


def rooms(case: Case, dice: random.Random) -> Iterator[str]:
    """Lends memory, full of rubbish, for the box around some collections' kept keys."""
    for items in case.graph.items:
        kept = {key: value for (x, key), value in case.outcome.kept.items() if x is items}
        is_even = items.shape in ("scalar", "array") and "k0" not in items.length
        if kept and items.arity and is_even and dice.random() < 0.3:
            box = [(min(values), max(values) + 1) for values in zip(*kept)]
            size = len(items.pack(kept.popitem()[1])) * math.prod(b - a for a, b in box)
            yield words("room", items.name, *(words(*ends) for ends in box), "x" + "a5" * size)


def script(case: Case) -> str:
    """The puts come in any order, perhaps with early runs among them."""
    graph, sizes = case.graph, case.sizes
    dice = random.Random(str(sizes))
    actions = [action for reference in graph.given for action in puts(case, reference, dice)]
    for reference in graph.starts:
        if reference.is_open:
            actions += [words("tag", reference.target.name, *t) for t in present(reference, sizes)]
    actions += rooms(case, dice)
    actions += ["run"] * dice.choice([0, 0, 1, 2])
    dice.shuffle(actions)
    counts = {f"reads_{x.name}": case.outcome.most_reads[x.name] for x in graph.items if x.refcount}
    arguments = [f"--{name}={value}" for name, value in (sizes | counts).items()]
    return "\n".join([words("create", *arguments, ";"), *actions, "report", ""])


# ---- Judging ----


def name_of(item: Item) -> str:
    return f"[{item[0].name} : {', '.join(map(str, item[1])) or '()'}]"


def expected_lines(case: Case) -> list[str]:
    kept = case.outcome.kept
    order = sorted(kept, key=lambda item: (case.graph.items.index(item[0]), item[1]))
    lines = [words(x.name, *key, "x" + x.pack(kept[x, key]).hex()) for x, key in order]
    return [*lines, f"{case.outcome.steps} steps"]


def judge(case: Case, status: int, text: str) -> str:
    """Says what is wrong, if anything."""
    outcome = case.outcome
    too_large = re.search(r"needs (\d+) bytes of device memory.*limit on \S+ is (\d+)$", text)
    if status == MEMORY and too_large and int(too_large[1]) > int(too_large[2]):
        return ""
    if outcome.doubled or outcome.missing or outcome.lacks_last:
        allowed = (DUPLICATE if outcome.doubled else STALLED, REQUIREMENT)
        culprits = [i for i in outcome.doubled or outcome.missing if i[0] is case.graph.mutated]
        if status not in allowed:
            return f"wrong status: {status}, not {allowed[0]}\n{text[-600:]}"
        if culprits and not any(name_of(item) in text for item in culprits):
            return f"wrong name: not {name_of(culprits[0])}\n{text}"
        return ""
    if status != OK:
        return f"wrong status: {status}, not {OK}\n{text[-600:]}"
    for got, expected in zip([*text.splitlines(), ""], [*expected_lines(case), ""]):
        if got != expected:
            return f"wrong result: '{got[:100]}', not '{expected[:100]}'"
    return ""


def reports(output: str) -> list[tuple[int, str]]:
    parts = re.split(r"^status (\d+)\n", output, flags=re.MULTILINE)
    return [(int(status), text) for text, status in zip(parts[::2], parts[1::2])]
