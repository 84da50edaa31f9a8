// A word, the wordnet's words aligned to it, and their senses that it is linked to.
// $word (lemma): a word of a translation
// $lang (language, default ""): its language, if that is in doubt
MATCH (word:SourceWord {lemma: $word})-[link:LINKED_TO]->(sense:Synset)
WHERE ($lang = '' OR word.lang =~ $lang) AND link.graphkit <> 0
WITH word, link, sense ORDER BY link.confidence DESC, sense.id LIMIT 6
MATCH path = (word)-[:ALIGNED_TO]->(:TargetWord)-[:HAS_SENSE]->(sense)
RETURN path
