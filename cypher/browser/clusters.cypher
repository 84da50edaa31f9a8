// A word's clusters of translations, and the synsets that they match.
// $word (lemma): a word of any language
// $lang (text, default ""): its language, if that is in doubt
MATCH path = (word:SourceWord|TargetWord {lemma: $word})-[:HAS_CLUSTER]->(:Cluster)-[:CONTAINS|MATCHES]->()
WHERE $lang IN ['', word.lang]
RETURN path
