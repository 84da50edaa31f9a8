"""The kinds of evidence that the default tagger weighs.

To add one, write a module here with an `Evidence` in it, list that below, and run `scripts/fit_tagger.py`.
"""

from graphkit.senses.evidence import (
    context,
    encoder,
    feedback,
    known,
    multilingual,
    pooled,
    prior,
    translations,
)

SOURCES = [
    module.EVIDENCE
    for module in (prior, context, encoder, translations, known, pooled, feedback, multilingual)
]
