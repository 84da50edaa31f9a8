// A word, its six best links, and the wordnet's words that they came through.
// $word (lemma): a word of a translation
// $lang (language, default ""): its language, if that is in doubt
// $rejected (switch, default false): draw rejected links too. In Browser, change the next line to true
WITH false AS rejected
MATCH (word:SourceWord {lemma: $word})-[link:LINKED_TO]->(sense:Synset)
WHERE ($lang = '' OR word.lang =~ $lang) AND link.graphkit <> 0
WITH rejected, word, link, sense
ORDER BY link.review = 'rejected', link.publish DESC, link.confidence DESC, sense.id LIMIT 6
WITH rejected, word, collect(sense.id) AS best
MATCH linked = (word)-[link:LINKED_TO]->(sense:Synset)
// Browser draws every edge between the nodes, so a sense stays out if any word of this spelling rejects it.
WHERE (sense.id IN best OR link.review = 'rejected') AND (rejected OR NOT EXISTS {
  MATCH (alike:SourceWord {lemma: $word})-[:LINKED_TO {review: 'rejected'}]->(sense)
  WHERE $lang = '' OR alike.lang =~ $lang
})
OPTIONAL MATCH path = (word)-[:ALIGNED_TO]->(:TargetWord)-[:HAS_SENSE]->(sense)
RETURN linked, path
