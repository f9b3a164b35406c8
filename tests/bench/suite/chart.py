"""A bar chart of ratios, in SVG. Bars start at 1 on a logarithmic axis."""

import math
from html import escape

COLOURS = ["#999999", "#0072b2", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#d55e00"]
WIDTH, LEFT, RIGHT = 800, 170, 60
BAR, GAP, LINE = 13, 10, 18  # the heights of a bar, the space between groups, and a line of text


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw_chart(title: str, groups: list[str], series: dict[str, dict[str, float]]) -> str:
    """Each series has a ratio for some of the groups."""
    powers = [math.log2(ratio) for ratios in series.values() for ratio in ratios.values()]
    low, high = math.floor(min([-1.0, *powers])), math.ceil(max([1.0, *powers]))
    top, group_height = LINE * (len(series) + 3), BAR * len(series) + GAP
    bottom = top + group_height * len(groups)

    def x_of(ratio: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (math.log2(ratio) - low) / (high - low)

    parts = [box(0, 0, WIDTH, bottom, "white"), text(GAP, LINE, title)]
    for power in range(low, high + 1):
        x, label = x_of(2.0**power), str(2**power) if power >= 0 else f"1/{2**-power}"
        parts += [box(x, top, 1, bottom - top, "#dddddd"), text(x, top - 5, label, "middle")]
    parts += [text(GAP, top + (g + 0.5) * group_height, name) for g, name in enumerate(groups)]

    for s, (label, ratios) in enumerate(series.items()):
        colour, y = COLOURS[s % len(COLOURS)], LINE * (s + 2)
        parts += [box(GAP, y - 10, 10, 10, colour), text(GAP + 15, y, label)]
        for name, ratio in ratios.items():
            y = top + groups.index(name) * group_height + s * BAR
            start, end = sorted((x_of(1), x_of(ratio)))
            parts.append(box(start, y, end - start, BAR - 1, colour))
            parts.append(text(end + 4, y + BAR - 2, f"{ratio:.2f}"))

    size = f'width="{WIDTH}" height="{bottom}" font-family="sans-serif" font-size="12"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"])
