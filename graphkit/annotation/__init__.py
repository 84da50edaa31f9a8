"""Tags for a translation in its own right, and for text that has no translation."""
