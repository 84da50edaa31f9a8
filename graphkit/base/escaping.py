"""Keep a user's text from becoming markup or a formula."""

import io
import re

import polars as pl

ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;"}
NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"  # XML cannot hold these, even as entities
FORMULA = r"'*[=+@-]"  # with any apostrophes before it, so that the guard can be taken off again


def xml_text(text: pl.Expr) -> pl.Expr:
    """Fit for an element's text or an attribute's value."""
    return text.str.replace_all(NOT_XML, "\ufffd").str.replace_many(ENTITIES)


def for_spreadsheet(table: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before each cell that a spreadsheet would run, and leave empty cells unquoted."""
    return table.with_columns(pl.col(pl.String).str.replace(f"^({FORMULA})", "'$1").replace("", None))


def unguarded(cell: str) -> str:
    """A cell as it was before `for_spreadsheet`."""
    return re.sub(f"^'({FORMULA})", r"\1", cell)


def joined(lines: pl.Series) -> bytes:
    """The lines as a file's bytes."""
    buffer = io.BytesIO()
    lines.to_frame().write_csv(
        buffer, include_header=False, quote_style="never"
    )  # thrice as fast as str.join
    return buffer.getvalue()
