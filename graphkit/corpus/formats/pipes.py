"""`English ||| translation`, as fast_align takes it."""

from collections.abc import Iterator

from graphkit.corpus.formats.source import Row, Source
from graphkit.corpus.formats.table import column_languages, has_text, take_sample


def rows(source: Source) -> Iterator[Row]:
    sample = take_sample(("", line.split("|||")) for line in source.lines() if "|||" in line)
    widths = [len(cells) for _, cells in sample]
    width = max(sorted(set(widths)), key=widths.count)
    langs = column_languages(source, [""] * width, sample).items()
    for number, line in enumerate(source.lines(), 1):
        place, cells = f"line {number}", line.split("|||")
        if len(cells) == width:
            yield place, [(lang, cells[n]) for n, lang in langs]
        elif has_text(cells):
            source.skip(place, "a line with too few or too many ||| marks")
            yield place, []  # it keeps its place, for the sake of the user's own alignments
        else:
            source.skip(place, "a blank row")
