"""Spells a graph as the three files of a program named soak."""

from collections.abc import Iterator
from pathlib import Path

from expressions import in_c, in_graph
from model import KEY_NAMES, SIZES, STRUCT, Graph, Items, Range, Reference, Step, Tags

# ---- The graph ----


def tuple_of(components: list[str] | tuple[str, ...]) -> str:
    return ", ".join(components) or "()"


def step_node(step: Step, inside: str = "") -> str:
    return f"({step.name}{inside})" if step.kind == "cpu" else f"{{{step.name}{inside}}}"


def component(part: str | Range) -> str:
    if isinstance(part, Range):
        return f"{part.name} in {{{in_graph(part.first)}..{in_graph(part.end)}}}"
    return "$last" if part == "last" else in_graph(part)


def node(graph: Graph, reference: Reference) -> str:
    target = reference.target
    key = "" if reference.is_open else " : " + tuple_of([*map(component, reference.components)])
    if isinstance(target, Items):
        binding = f"{reference.binding} @ " if reference.binding and key else ""
        text = f"[{binding}{target.name}{key}]"
    elif target.name:
        text = f"<{target.name}{key}>"
    else:
        text = step_node(next(step for step in graph.steps if step.tags is target), key)

    if reference.otherwise:
        other = node(graph, reference.otherwise)
        return f"$if ({in_graph(reference.when)}) {{ {text} }} $else {{ {other} }}"
    if reference.when and key:
        text += f" $when({in_graph(reference.when)})"
    return text + (f" $update({reference.updates.binding})" if reference.updates else "")


def declare_items(items: Items) -> str:
    length = in_graph(items.length)
    extent = {"array": f"[{length}]", "bounded": f"[<= {length}]", "open": "[]"}.get(
        items.shape, ""
    )
    attributes = [
        "zeroed" * items.zeroed,
        items.reduce and f"reduce={items.reduce}",
        f"count={items.count}" * items.states_count,
        f"refcount=reads_{items.name}" * items.refcount,
        items.rank and f"rank={items.rank}",
    ]
    key = tuple_of(KEY_NAMES[: items.arity])
    return f"[{items.type} {items.name}{extent} : {key}] {', '.join(filter(None, attributes))};"


def declare_tags(tags: Tags) -> str:
    return f"<{tags.name} : {tuple_of(KEY_NAMES[: tags.arity])}>{' unique' * tags.unique};"


def relations(graph: Graph, step: Step) -> Iterator[str]:
    head = step_node(step, f" : {tuple_of(step.tag)}")
    parallel = {"team": ["parallel=team, shared=16"], "grid": ["parallel=grid(w)"]}
    attributes = parallel.get(step.kind, []) + [f"{a}={e}" for a, e in step.attributes.items()]
    yield ""
    if step.tags.name:
        yield f"<{step.tags.name}> :: {step_node(step)};"
    yield f"{head} {', '.join(attributes)};"
    yield from dict.fromkeys(f"{head} <- {node(graph, r)};" for r in step.inputs)
    yield from (f"{head} -> {node(graph, r)};" for r in step.outputs + step.starts)


def graph_lines(graph: Graph) -> Iterator[str]:
    yield '$include "wide.h";'
    yield from (f"$param int {name} = {default};" for name, default in SIZES.items())
    yield from (f"$param int reads_{x.name} = 1000;" for x in graph.items if x.refcount)
    yield from map(declare_items, graph.items)
    yield from dict.fromkeys(declare_tags(step.tags) for step in graph.steps if step.tags.name)
    yield from (f"env -> {node(graph, reference)};" for reference in graph.given + graph.starts)
    for step in graph.steps:
        yield from relations(graph, step)
    yield from (f"{node(graph, reference)} -> env;" for reference in graph.kept)


# ---- The bodies ----


def for_each(reference: Reference, statements: list[str], call: str = "") -> Iterator[str]:
    """Runs the statements with each `place` and its `item`, which may be NULL. `call` gives the
    item of an open reference, with {} for its key."""
    target = reference.target
    const = "const " * (not reference.binding.startswith(("out", "again")))
    pointer = f"{const}CNC_GLOBAL {target.type} *item" if isinstance(target, Items) else ""
    if reference.is_open:
        key = "".join(
            f", {in_c(c.name if isinstance(c, Range) else c)}" for c in reference.components
        )
        yield "for (int place = 0; place == 0; place = -1)"
        for r in reference.ranges:
            yield f"for (int64_t {r.name} = {in_c(r.first)}; {r.name} < {in_c(r.end)}; {r.name}++"
            yield ", place++)" if r is reference.ranges[-1] else ")"
        yield f"if ({in_c(reference.when or '1')}) {{"
        yield f"{pointer}{' = ' * bool(pointer)}{call.format(key)};"
    elif reference.ranges:
        yield f"for (int place = 0; place < CNC_COUNT({reference.binding}); place++) {{"
        yield f"{pointer} = CNC_AT({reference.binding}, place);"
    else:
        yield f"{{ const int place = 0; {pointer} = {reference.binding};"
    yield from statements
    yield "}"


def form(items: Items) -> str:
    return "WIDE" if items.type == STRUCT else "NUMBER"


def read(step: Step, reference: Reference) -> Iterator[str]:
    items = reference.items
    is_plain = items.shape == "scalar" and step.number % 3 > 0
    length = "item != 0" if is_plain else "(int)CNC_LENGTH(item)"
    macro = "READ_TOGETHER" if step.kind == "team" else "READ"
    statements = [f"const int length = {length};", f"{macro}({form(items)});"]
    return for_each(reference, statements, f"CNC_GET({items.name}{{}})")


def write(step: Step, number: int, output: Reference) -> Iterator[str]:
    items = output.items
    seed = f"blend(hash + {number}, place)"
    chosen = f"(int)({seed} % ({in_c(items.length)} + 1))"
    length = {"scalar": "1", "bounded": chosen}.get(items.shape, "(int)CNC_LENGTH(item)")
    defined = "0"
    if items.zeroed or items.reduce == "sum":
        defined = "length"
    elif output.updates and items.shape == "bounded":
        defined = "(int)CNC_LENGTH(item)"
    elif output.updates:
        defined = f"({in_c(output.updates.when or '1')}) ? length : 0"

    loop = "CNC_FOR (x, length)" if step.kind in ("team", "grid") else "EACH(x, length)"
    statements = [f"const int length = item ? {length} : 0, defined = {defined};"]
    statements += ["CNC_SYNC();"] * (step.kind == "team")
    if step.kind in ("team", "grid") and items.zeroed and items.type == "uint32_t":
        statements += [f"{loop} CNC_ATOMIC_ADD(&item[x], blend({seed}, x));", "(void)defined;"]
    else:
        statements += [f"{loop} WRITE({form(items)}, {items.type}, {seed});"]
    if items.shape == "bounded":
        statements += [
            "CNC_ONCE " * (step.kind != "cpu") + "{ if (item) CNC_SET_LENGTH(item, length); }"
        ]
    count = f", {chosen}" * (items.shape == "open")
    return for_each(output, statements, f"CNC_PUT{'_N' * bool(count)}({items.name}{count}{{}})")


def body(step: Step) -> Iterator[str]:
    yield f"CNC_STEP({step.name})\n{{"
    yield f"uint32_t hash = {step.number};"
    yield from (f"hash = blend(hash, (uint32_t){name});" for name in step.tag)
    for reference in step.inputs:
        if all(output.updates is not reference for output in step.outputs):
            yield from read(step, reference)
    if step.kind == "team":
        yield "CNC_SHARED(uint32_t, relay, 4);"
        yield "CNC_ONCE relay[3] = hash;\nCNC_SYNC();\nhash = relay[3];"
    for number, output in enumerate(step.outputs):
        yield from write(step, number, output)
    for reference in step.starts:
        if reference.is_open:
            yield from for_each(reference, [], f"CNC_PUT_TAG({reference.target.name}{{}})")
    yield "}\n"


def write_program(graph: Graph, folder: Path) -> None:
    includes = ['#include "soak.cnc.h"', '#include "bodies.h"', ""]
    on_cpu, portable = list(includes), list(includes)
    portable += ["CNC_FUNC uint32_t toggle(uint32_t a, uint32_t b) { return a ^ b; }", ""]
    for step in graph.steps:
        (on_cpu if step.kind == "cpu" else portable).extend(body(step))
    files = {"soak.cnc": list(graph_lines(graph)), "soak.c": on_cpu, "soak.kernels.c": portable}
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n")
