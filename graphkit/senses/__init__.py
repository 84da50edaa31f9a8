"""Choose senses for the English words, and project them onto the translations."""
