"""What speaks for a sense before any text is seen."""

from graphkit.senses import sense_tables
from graphkit.senses.evidence.interface import Candidates, Columns, Evidence


def weigh(candidates: Candidates) -> Columns:
    rows = candidates.tagging.senses.features[candidates.senses["sense"].to_numpy()]
    return dict(zip(sense_tables.FEATURES, rows.T, strict=True))


EVIDENCE = Evidence("prior", sense_tables.FEATURES, weigh, place=1)
