"""The kinds of evidence that the default tagger weighs.

To add one, write a module here with an `Evidence` in it, list that below, and run `scripts/fit_tagger.py`.
"""

from graphkit.senses.evidence import context, known, pooled, prior, translations

SOURCES = [prior.EVIDENCE, context.EVIDENCE, translations.EVIDENCE, known.EVIDENCE, pooled.EVIDENCE]
