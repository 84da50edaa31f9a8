"""Apidianaki's system (2009): a word's senses are clusters of its translations.

`learning` finds the senses, through `lexicons`, `contexts`, `similarity` and `clustering`. `choosing` applies
them, by the rule of `paper` or that of `evidence`. Nothing here needs a sense inventory, except `matches`.
"""

# A direction is named after the side whose words get senses: "target" is English, as everywhere in graphkit.
OTHER = {"target": "source", "source": "target"}
