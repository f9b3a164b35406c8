"""Random sentences of spec/grammar.md. They reach forms that mutating real graphs seldom does, such
as an empty block, and have so few names that their statements meet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

GRAMMAR = Path(__file__).resolve().parents[2] / "spec" / "grammar.md"

# What the grammar leaves to its prose.
WORDS = {
    "NAME": "x x x y y s s i i j n zeroed rank priority reduce sum distfn placeWith",
    "NUMBER": "0 1 2 1.5 9223372036854775807",
    "CHARACTER": "'a'",
    "STRING": '"a"',
    "C": "n;",
    "type": "int int double char* struct\tcell",
    "operator": "+ - * / % << < == && |",
}
CLOSING = {"(": ")", "[": "]", "{": "}"}
DEEPEST = 14  # below this, a sentence only looks for its end
LONGEST = 100  # in characters


@dataclass
class Choice:
    bracket: str  # "(" for once, "[" for at most once, "{" for any number of times
    alternatives: list[list["Choice | str"]]


def read_choice(bracket: str, tokens: Iterator[str]) -> Choice:
    choice = Choice(bracket, [[]])
    while (token := next(tokens, ")")) != CLOSING[bracket]:
        if token == "|":
            choice.alternatives.append([])
        else:
            part: Choice | str = read_choice(token, tokens) if token in CLOSING else token
            choice.alternatives[-1].append(part)
    return choice


def read_rules() -> dict[str, Choice]:
    """A rule that the published notations restate has the alternatives of both."""
    rules: dict[str, Choice] = defaultdict(lambda: Choice("(", []))
    text = re.sub(r"(?m)(?<=\S) {4,}[a-z][a-z ,]+$", "", GRAMMAR.read_text())  # the remarks
    for name, body in re.findall(r"(?m)^([a-z]+) += (.*(?:\n +\S.*)*)", text):
        choice = read_choice("(", iter(re.findall(r'"[^"]+"|\S+', body)))
        rules[name].alternatives += [parts for parts in choice.alternatives if parts != ["..."]]
    return dict(rules)


class Speaker:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.rules = read_rules()

    def say(self, part: Choice | str, depth: int = 0) -> str:
        if isinstance(part, Choice):
            return " ".join(self.choose(part, depth) for _ in range(self.times(part, depth)))
        if part in WORDS:
            return self.random.choice(WORDS[part].split(" "))
        if part == "expression" and (depth > DEEPEST or self.random.random() < 0.7):
            return self.say(self.random.choice(["NAME", "NUMBER"]))
        return part[1:-1] if part[0] == '"' else self.say(self.rules[part], depth + 1)

    def times(self, choice: Choice, depth: int) -> int:
        counts = {"(": [1], "[": [0, 1], "{": [0, 0, 0, 1, 1, 2]}[choice.bracket]
        return counts[0] if depth > DEEPEST else self.random.choice(counts)

    def choose(self, choice: Choice, depth: int) -> str:
        parts = self.random.choice(choice.alternatives)
        return " ".join(self.say(part, depth) for part in parts)

    def statement(self) -> str:
        """Most are chains, or the rest would crowd them out."""
        is_chain = self.random.random() < 0.7
        while True:
            text = self.say("chain") + ";" if is_chain else self.say("statement")
            if len(text) < LONGEST:
                return text + "\n"

    def statements(self) -> str:
        return "".join(self.statement() for _ in range(self.random.randint(1, 3)))
