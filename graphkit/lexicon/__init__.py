"""From aligned tokens to aligned words: one language's source words, and the English words that they translate."""
