"""Sense tags and WordNet links for any language, from a parallel corpus."""
