#!/usr/bin/env python3
"""Fills the docs' tables from lab/baseline.tsv. With --check, fails if one is out of date.

A comment above a table names the figure in each cell after the first column:

    <!-- baseline.tsv rows: rijndael hardened, serpent hardened; columns: {} ram, {} rom, - -->

A row's words take the place of `{}` in a column's. `a or b` takes the first that the baseline has.
If it has none, the cell is empty. A column `-` stays as it was typed.
"""

import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TABLE = re.compile(
    r"(?P<head><!-- baseline\.tsv rows: (?P<rows>.*); columns: (?P<columns>.*) -->\n\n?.*\n.*\n)"
    r"(?P<body>(?:\|.*\n)+)"
)


def read_baseline() -> dict[str, str]:
    lines = (ROOT / "lab/baseline.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {name: f"{int(value):,}" for name, value in (line.split("\t") for line in lines)}


def look_up(names: str, figures: dict[str, str]) -> str:
    return next((figures[name] for name in names.split(" or ") if name in figures), "")


def fill(table: re.Match[str], figures: dict[str, str]) -> str:
    rows, columns = table["rows"].split(", "), table["columns"].split(", ")
    lines = []
    for row, line in zip(rows, table["body"].splitlines(), strict=True):
        label, *typed = (cell.strip() for cell in line.split("|")[1:-1])
        found = [look_up(column.replace("{}", row), figures) for column in columns]
        if not any(found):
            sys.exit(f"error: lab/baseline.tsv has no figure for the row `{row}`")
        cells = (
            old if column == "-" else new
            for column, old, new in zip(columns, typed, found, strict=True)
        )
        lines.append(f"| {' | '.join([label, *cells])} |\n")
    return table["head"] + "".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description="Fill the docs' tables from lab/baseline.tsv")
    parser.add_argument("--check", action="store_true", help="change nothing; fail if one differs")
    check = parser.parse_args().check
    figures = read_baseline()
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        old = page.read_text(encoding="utf-8")
        new = TABLE.sub(lambda table: fill(table, figures), old)
        if new != old:
            if check:
                sys.exit(f"error: {page.name} differs from lab/baseline.tsv; run lab/tables.py")
            page.write_text(new, encoding="utf-8")


if __name__ == "__main__":
    main()
