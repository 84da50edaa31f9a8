"""Choose senses for the English words, project them onto the translations, and link the source words."""

TARGET_SET_METHODS = ("classim", "pairsim-1", "pairsim-all", "lesk")
METHODS = ("fused", *TARGET_SET_METHODS, "first-sense", "random")
VOTES = ("unanimous", "majority")
