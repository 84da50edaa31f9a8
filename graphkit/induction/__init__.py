"""Apidianaki's system (2009): a word's senses are clusters of its translations.

`learning` finds the senses, through `lexicons`, `contexts`, `similarity` and `clustering`. `choosing` applies
them, by the rule of `paper` or that of `evidence`. The senses owe nothing to an inventory: only `meanings`, which
helps to choose among them, and `matches` read one.
"""

# A direction is named after the side whose words get senses: "target" is English, as everywhere in graphkit.
OTHER = {"target": "source", "source": "target"}
