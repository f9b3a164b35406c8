"""--in and --out of the generated main, with text files."""

import unittest

from harness import ProgramTest

GRID = "".join(f"grid[{1 + k // 3},{k % 3 - 1}] = {k + 1}\n" for k in range(6))


class StatedKeys(ProgramTest):
    graph = "shapes.cnc"

    def given(self, name: str, text: str | bytes) -> str:
        use = ["single", "grid", "rows", "lower", "growing", "some"].index(name) + 1
        (self.folder / "in").write_bytes(text.encode() if isinstance(text, str) else text)
        return f"--use={use} --in {name}=in"

    def test_numbers_go_to_the_keys_in_ascending_order(self) -> None:
        for name, text, expected in [
            ("single", "0.1", "single = 0.10000000000000001\n"),
            ("grid", "1 2 3\n4 5 6\n", GRID),
            ("rows", "1 2 3 4 5 -inf", "rows[0] = 1 2 3\nrows[1] = 4 5 -inf\n"),
            ("growing", "1 2 3 4 5 6", "growing[0] = 1\ngrowing[1] = 2 3\ngrowing[2] = 4 5 6\n"),
            ("some", "1\n2 3\n", "some[0] = 1\nsome[1] = 2 3\n"),
        ]:
            self.assertEqual(self.output(self.given(name, text)), expected)

    def test_ranges_may_overlap_and_leave_gaps(self) -> None:
        keys = [(i, j) for i in range(3) for j in range(i + 1)]
        expected = "".join(f"lower[{i},{j}] = {n}\n" for n, (i, j) in enumerate(keys))
        self.assertEqual(self.output(self.given("lower", "0\n1 2\n3 4 5\n")), expected)

    def test_files_as_people_save_them(self) -> None:
        texts: list[str | bytes] = [
            "1,2,3\r\n4,5,6\r\n",
            "1;2;3;\r4;5;6;\r;;;\r",
            "\ufeff1\t2\t3\n\n  4, 5, 6",
            "1\t2\t3\r\n4\t5\t6\r\n".encode("utf-16"),
            'Readings of 2020,,\n"x 1",y 2,z\n"1","2","3"\n4,5,6\n',
            "# 7 8\n% 9\n1 2 3 // 10\n4 5 6 # 11\n",
            "1.0e+00 2.0 +3 4 5 0x6",
        ]
        for text in texts:
            self.assertEqual(self.output(self.given("grid", text)), GRID, text)

    def test_a_bad_file_is_refused_with_its_place(self) -> None:
        for name, text, message in [
            ("grid", "1 2 3 4 5", "expected 6 elements in the shape (2, 3), but found 5 numbers"),
            ("grid", "1 2\n3 4\n5 6", "the shape (3, 2)"),
            ("grid", "1 2 3\r\n4 x 6", "line 2: expected an integer"),
            ("grid", "1o\n2\n3\n4\n5\n6\n7", "line 1: expected an integer"),
            ("grid", "1 2 3 4 5 6.5", "found '6.5'"),
            ("grid", "1 2 3 4 5 2147483648", "found '2147483648'"),
            ("grid", "#N/A,8,9\n1,2,3\n4,5,6", "found '#N/A'"),
            ("grid", "1,2,3\n#DIV/0!,8,9\n4,5,6", "found '#DIV/0!'"),
            ("grid", "1,,2,3\n4,5,6", "line 1: column 2 is empty"),
            ("rows", "1,5;2;3\n4;5;6", "if line 1 has a decimal comma"),
            ("rows", "1 2 3 4 5 1e39", "fits a float"),
            ("some", "1 2 3", "expected a line for each of 2 items"),
            ("single", "", "expected 1 element"),
            ("single", "1\0", "neither a .npy file nor text"),
        ]:
            self.refuses(self.given(name, text), f"--in {name}=in: ", message)

    def test_a_bound_holds(self) -> None:
        errors = self.launch(self.given("some", "1\n1 2 3 4"), 1).stderr
        self.assertIn("4 elements in [some : 1], whose bound is 3", errors)

    def test_wrong_usage(self) -> None:
        self.refuses("--use=2", "must put [grid]: give it with --in grid=FILE")
        self.refuses("--use=2 --in grid=absent", "--in grid=absent: No such file")
        self.refuses("--in", "ITEM=FILE")
        self.refuses("--in grid", "ITEM=FILE")
        self.refuses("--in grit=x", "takes only single, grid,")
        self.refuses("--in grid=x --in=grid=y", "names grid twice")
        self.refuses("--in grid=- --in single=-", "grid is read from standard input too")
        self.refuses("--out grid=absent/x.npy", "--out grid=absent/x.npy: No such file")
        self.refuses("--out grid=x --out rows=x", "grid is written there too")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_help_names_the_files(self) -> None:
        self.assertRegex(self.output("--help"), r"--in rows=FILE +float(.|\n)*--out rows=FILE")

    def test_text_is_written_a_row_to_an_item(self) -> None:
        self.assertEqual(self.output(self.given("some", "1\n2 3") + " --out some=s.csv"), "")
        self.assertEqual((self.folder / "s.csv").read_text(), "1\n2,3\n")

    def test_what_cannot_be_written_is_printed_and_the_old_file_stays(self) -> None:
        (self.folder / "old.npy").write_text("old")
        for name, message in [("growing", "from 1 to 3 elements"), ("lower", "gaps")]:
            done = self.launch(self.given(name, "1 2 3 4 5 6") + f" --out {name}=old.npy", 1)
            self.assertIn(message, done.stderr)
            self.assertRegex(done.stdout, rf"{name}\[2.*6\n$")
        self.assertEqual((self.folder / "old.npy").read_text(), "old")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["in", "old.npy"])

    def test_a_disk_that_fills_is_reported_and_the_old_file_stays(self) -> None:
        for name in ["old.npy", "old.txt", "old.csv"]:
            arguments = self.given("grid", "1 2 3 4 5 6") + f" --out grid={name}"
            self.output(arguments)
            size = (self.folder / name).stat().st_size
            (self.folder / name).write_text("old")
            for room in [0, size // 2, size - 1]:
                limit = f"trap '' XFSZ; prlimit --pid $$ --fsize={room}"
                done = self.launch_after(limit, arguments, 1)
                self.assertIn(f"--out grid={name}: File too large", done.stderr)
                self.assertEqual(done.stdout, GRID)
                self.assertEqual((self.folder / name).read_text(), "old")
        self.assertEqual(len(list(self.folder.iterdir())), 4)

    def test_results_that_cannot_be_printed_are_reported(self) -> None:
        for extra in ["", " --out grid=-"]:
            arguments = self.given("grid", "1 2 3 4 5 6") + extra
            done = self.launch_after("exec >/dev/full", arguments, 1)
            self.assertIn("cannot write the results: No space left", done.stderr)


class BareKeys(ProgramTest):
    graph = "bare.cnc"

    def given(self, **texts: str) -> str:
        names = ["list", "table", "pairs", "lines", "wanted"]
        for name in names:
            (self.folder / name).write_text(texts.get(name, ""))
        return " ".join(f"--in {name}={name}" for name in names)

    def test_keys_count_from_zero(self) -> None:
        self.assertEqual(
            self.output(
                self.given(list="5\n7", table="1 2", pairs="1 2 3 4", lines="1\n2 3", wanted="1 0")
            ),
            "list[0] = 5\nlist[1] = 7\ntable[0,0] = 1\ntable[0,1] = 2\n"
            "pairs[0] = 1 2\npairs[1] = 3 4\nlines[0] = 1\nlines[1] = 2 3\nsum[1,0] = 12\n",
        )

    def test_nothing_is_guessed(self) -> None:
        self.refuses("", "must put [list]", "must put <wanted>")
        self.refuses(self.given(list="1,5\n2,5"), "the shape (2, 2)")
        self.refuses(self.given(table="1,5;2,5"), "decimal comma")
        self.refuses(self.given(table="1 2\n3"), "expected 2 dimensions")
        self.refuses(self.given(pairs="1 2 3"), "expected 4 elements")
        self.refuses(self.given(wanted="1 2 3"), "a row of 2 integers")


if __name__ == "__main__":
    unittest.main()
