"""Results on standard output: as text for people, or as JSON."""

import json
import re
import shutil
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=1, default=str))


def as_text(value: object) -> str:
    """One line, with no control characters for a terminal to obey."""
    if isinstance(value, bool):
        text = str(value).lower()
    elif isinstance(value, float):
        text = f"{round(value, 4):.10g}" if value % 1 else f"{value:.1f}"
    elif isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        text = ", ".join(map(as_text, value))
    elif isinstance(value, dict | list):
        text = json.dumps(value, ensure_ascii=False, default=str)
    else:
        text = "" if value is None else str(value)
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(unicodedata.category(letter) == "Mn" for letter in text)


def print_table(rows: Sequence[Mapping[str, Any]], as_json: bool = False, indent: str = "") -> None:
    """Aligned columns. A terminal's edge cuts the last one short; a file gets all of it."""
    if as_json:
        print_json(rows)
        return
    if not rows:
        return
    lines = [list(rows[0]), *([as_text(value) for value in row.values()] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    numeric = [type(value) in (int, float) for value in rows[0].values()]
    room = shutil.get_terminal_size().columns - len(indent) - sum(widths[:-1]) - 2 * len(widths)
    for line in lines:
        pads = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = [
            pad + cell if right else cell + pad for cell, pad, right in zip(line, pads, numeric, strict=True)
        ]
        if sys.stdout.isatty() and 20 < room < len(line[-1]):
            cells[-1] = line[-1][:room] + "…"
        print((indent + "  ".join(cells)).rstrip())


def print_tsv(rows: list[dict]) -> None:
    """Quoted as the exported tables are. Lists, nodes and paths are JSON."""
    import polars as pl

    from graphkit.base.escaping import for_spreadsheet

    if not rows:
        return

    def cell(value: object) -> object:
        is_plain = value is None or isinstance(value, str | int | float)
        return value if is_plain else json.dumps(value, ensure_ascii=False, default=str)

    table = pl.DataFrame({name: [cell(row[name]) for row in rows] for name in rows[0]}, strict=False)
    sys.stdout.write(for_spreadsheet(table).write_csv(separator="\t"))


def print_scores(scores: Mapping[str, Any], as_json: bool = False) -> None:
    """One flat set of named figures."""
    if as_json:
        print_json(scores)
    else:
        print_table([{"score": name, "value": value} for name, value in scores.items()])
