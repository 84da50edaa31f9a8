// A target word's senses, with the words that have published links to each.
// $word (lemma): a word of the wordnet
MATCH path = (:TargetWord {lemma: $word})-[:HAS_SENSE]->(:Synset)<-[link:LINKED_TO]-(:SourceWord)
WHERE link.graphkit <> 0 AND link.publish
RETURN path
ORDER BY link.confidence DESC
LIMIT 25
