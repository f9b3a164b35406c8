"""Reads a trace, and checks it against the rules of the Trace Event Format."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Slice:
    track: str
    name: str
    start: int  # nanoseconds
    end: int
    amount: int  # of instances, or bytes


def nanoseconds(microseconds: float) -> int:
    return round(1000 * microseconds)


class Trace:
    def __init__(self, path: Path) -> None:
        whole = json.loads(path.read_text())
        self.complete: bool = whole["otherData"]["complete"]
        self.events: list[dict[str, Any]] = whole["traceEvents"]
        ranks = {
            event["pid"]: event["args"]["name"].partition(", ")[2]
            for event in self.phase("M")
            if event["name"] == "process_name"
        }
        self.tracks: dict[tuple[int, int], str] = {
            (event["pid"], event["tid"]): f"{ranks[event['pid']]} {event['args']['name']}".strip()
            for event in self.phase("M")
            if event["name"] == "thread_name"
        }
        self.slices = sorted(map(self.read_slice, self.phase("X")), key=lambda s: (s.start, s.end))
        ends: dict[str, int] = {}
        for each in self.slices:
            assert ends.get(each.track, 0) <= each.start <= each.end, f"{each} overlaps another"
            ends[each.track] = each.end

    def phase(self, letter: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event["ph"] == letter]

    def read_slice(self, event: dict[str, Any]) -> Slice:
        start = nanoseconds(event["ts"])
        args = event.get("args", {})
        return Slice(
            self.tracks[event["pid"], event["tid"]],
            event["name"],
            start,
            start + nanoseconds(event["dur"]),
            args.get("instances", args.get("bytes", 1)),
        )

    def enclosing(self, event: dict[str, Any]) -> str:
        track, time = self.tracks[event["pid"], event["tid"]], nanoseconds(event["ts"])
        return [s.name for s in self.slices if s.track == track and s.start <= time <= s.end][-1]

    def arrows(self) -> set[tuple[str, str, str]]:
        """Each as the names of its writer, its item and its reader."""
        starts = {event["id"]: event for event in self.phase("s")}
        assert len(starts) == len(self.phase("s")) == len(self.phase("f"))
        found = set()
        for end in self.phase("f"):
            start = starts[end["id"]]
            assert (start["name"], start["cat"], "e") == (end["name"], end["cat"], end["bp"])
            assert start["ts"] <= end["ts"]
            found.add((self.enclosing(start), end["name"], self.enclosing(end)))
        return found

    def levels(self, counter: str) -> list[int]:
        return [event["args"]["bytes"] for event in self.phase("C") if event["name"] == counter]
