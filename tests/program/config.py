"""CNC_CONFIG, and which source of a setting wins."""

import json
import unittest

from harness import ProgramTest

FILE = """\
version: 1
workers: 5
devices: [cpu]
device_memory: 64M
stats: stats.json
parameters:
  n: 7
  label: "a: b"
steps:
  scale: &usual {devices: cpu}
  link: *usual
"""


class ConfigTest(ProgramTest):
    graph = "chains.cnc"

    def config(self, text: str, encoding: str = "utf-8") -> dict[str, str]:
        (self.folder / "c.yaml").write_bytes(text.encode(encoding))
        return {"CNC_CONFIG": "c.yaml"}


class GeneratedMain(ConfigTest):
    def workers(self) -> int:
        return int(json.loads((self.folder / "stats.json").read_text())["workers"])

    def test_the_file_sets_options_and_parameters(self) -> None:
        for text, encoding in [(FILE, "utf-8"), (FILE.replace("\n", "\r\n"), "utf-8-sig")]:
            config = self.config(text, encoding)
            self.assertEqual(self.output("", **config), "result[0] = 70\nletters = 4\n")
            self.assertEqual(self.workers(), 5)

    def test_arguments_and_the_environment_win(self) -> None:
        config = self.config(FILE)
        self.assertEqual(self.output("--n=4 --label=", **config), "result[0] = 40\nletters = 0\n")
        self.output("", CNC_WORKERS="2", **config)
        self.assertEqual(self.workers(), 2)
        self.output("", CNC_STATS="0", **self.config("stats: true"))

    def test_a_graph_has_its_own_section(self) -> None:
        text = "parameters: {n: 2, label: x}\ngraphs:\n  other: {parameters: {m: 1}}\n"
        config = self.config(text + "  chains: {parameters: {n: 3}}\n")
        self.assertEqual(self.output("", **config), "result[0] = 30\nletters = 1\n")

    def test_an_empty_file_sets_nothing(self) -> None:
        for text in ["", "# nothing\n", "---\nsteps:\n"]:
            self.assertIn("= 40", self.output("", **self.config(text)))

    def test_a_mistake_is_reported_with_its_line(self) -> None:
        for text, message in [
            ("\nworker: 2", "2: there is no setting 'worker', only: workers devices"),
            ("config: c.yaml", "1: there is no setting 'config'"),
            ("check: 1\nworkers: many", "2: workers is 'many', but must be a number"),
            ("workers: [1, 2]", "1: workers needs one value"),
            ("workers:", "1: workers needs one value"),
            ("workers: 1\n\nworkers: 2", "3: workers was already given on line 1"),
            ("\ndevices: [cpu, gpu]", "2: devices is 'cpu,gpu'"),
            ("version: 2\nnovelty: 1", "1: version is '2', but must be 1"),
            ("parameters:\n  m: 1", "2: chains has no parameter 'm', only: n width"),
            ("parameters:\n  n: 1.5", "2: n is '1.5', but must be an integer"),
            ("parameters:\n  last: 1", "2: last cannot be set"),
            ("parameters: 3", "1: parameters must be made of 'key: value'"),
            ("steps:\n  scales: {}", "2: chains has no step 'scales', only: link scale spell"),
            ("steps:\n  scale:\n    thread: 8", "3: a step has no setting 'thread'"),
            ("steps:\n  scale:\n    threads: 0", "3: threads is '0'"),
            ("steps:\n  link: {devices: cuda}", "2: (link) runs only on the CPU"),
            ("graphs: &a {chains: *a}", "1: there is no setting 'chains'"),
            ("check: 1\n\tworkers: 2", "2: found a tab"),
            ("check: 1\n---\ncheck: 0", "2: a second document"),
            ("check: 1\n\nstats: \0", "3: control characters"),
            ("- 1", "1: the file must be made of"),
        ]:
            self.refuses("", "c.yaml:" + message, CNC_WORKERS="1", **self.config(text))
        self.refuses("", "cannot read absent.yaml: No such file", CNC_CONFIG="absent.yaml")


class OwnMain(ConfigTest):
    sources = ["host.c"]

    def test_the_file_gives_defaults_and_the_program_wins(self) -> None:
        config = {"CNC_WORKERS": "2", **self.config(FILE)}
        self.assertEqual(self.output("plain", **config), "result 70, letters 4, workers 3\n")
        self.assertEqual(self.output("plain --n=4", **config), "result 40, letters 4, workers 3\n")

    def test_the_program_may_name_the_file(self) -> None:
        (self.folder / "own.yaml").write_text(FILE)
        self.assertEqual(self.output("file"), "result 70, letters 4, workers 5\n")

    def test_run_reports_a_mistake(self) -> None:
        config = self.config("parameters: {n: x}")
        self.assertIn("c.yaml:1: n is 'x'", self.output("plain", **config))


if __name__ == "__main__":
    unittest.main()
