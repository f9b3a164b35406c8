"""Makes a failing case smaller, for as long as it still fails."""

import copy
from collections.abc import Callable, Iterator

from cases import Case, make_case
from model import Graph, Items, Reference


def remove_steps_from(graph: Graph, number: int) -> None:
    del graph.steps[number:]


def remove_step(graph: Graph, number: int) -> None:
    del graph.steps[number]


def remove_input(graph: Graph, number: int, place: int) -> None:
    step = graph.steps[number]
    removed = step.inputs.pop(place)
    for output in step.outputs:
        output.updates = None if output.updates is removed else output.updates


def remove_output(graph: Graph, number: int, place: int) -> None:
    del graph.steps[number].outputs[place]


def tidy(graph: Graph) -> None:
    """Drops what an edit has left dangling, and keeps the items that have lost their readers."""
    prescribing = {step.tags for step in graph.steps}
    written = {r.target for step in graph.steps for r in step.outputs}
    read = {r.target for step in graph.steps for a in step.inputs for r in (a, a.otherwise) if r}
    graph.given = [r for r in graph.given if r.target in read]
    put = written | {r.target for r in graph.given}
    graph.starts = [r for r in graph.starts if r.target in prescribing]
    for number, step in enumerate(graph.steps):
        step.starts = [r for r in step.starts if r.target in prescribing]
        for place, r in reversed(list(enumerate(step.inputs))):
            if r.target not in put or (r.otherwise and r.otherwise.target not in put):
                remove_input(graph, number, place)
    graph.items = [items for items in graph.items if items in put]
    graph.kept = [r for r in graph.kept if r.target in put]
    seen = read | {r.target for r in graph.kept}
    unseen: list[Items] = [items for items in graph.items if items not in seen]
    graph.kept += [Reference(items, [], is_open=True) for items in unseen]


def smaller_graphs(graph: Graph) -> Iterator[Graph]:
    numbers = range(len(graph.steps))
    edits: list[tuple[Callable[..., None], tuple[int, ...]]] = []
    edits += [(remove_steps_from, (n,)) for n in numbers[len(numbers) // 2 or 1 :][:1]]
    edits += [(remove_step, (n,)) for n in reversed(numbers) if len(numbers) > 1]
    for n, step in enumerate(graph.steps):
        edits += [(remove_input, (n, p)) for p in range(len(step.inputs))]
        edits += [
            (remove_output, (n, p)) for p in range(len(step.outputs)) if len(step.outputs) > 1
        ]
    for edit, arguments in edits:
        smaller = copy.deepcopy(graph)
        edit(smaller, *arguments)
        tidy(smaller)
        yield smaller


def smaller_cases(case: Case) -> Iterator[Case]:
    for graph in smaller_graphs(case.graph):
        try:
            yield make_case(graph, case.sizes)
        except NameError:  # an expression reads the binding that was removed
            continue
    for name, size in case.sizes.items():
        if size > 0 and name != "fault":
            yield make_case(case.graph, case.sizes | {name: size // 2})


def shrink(case: Case, fails: Callable[[Case], bool]) -> Case:
    while smaller := next(filter(fails, smaller_cases(case)), None):
        case = smaller
    return case
