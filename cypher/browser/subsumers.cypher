// Diab's picture: a word's target set, the senses that it is linked to, and the paths to where they meet.
// $word (lemma): a word of a translation
// $lang (language, default ""): its language, if that is in doubt
// $rejected (switch, default false): draw rejected links too. In Browser, change the next line to true
WITH false AS rejected
MATCH (word:SourceWord {lemma: $word})-[link:LINKED_TO]->(sense:Synset)
WHERE ($lang = '' OR word.lang =~ $lang) AND link.graphkit <> 0 AND (rejected OR link.review <> 'rejected')
WITH rejected, word, sense, link.confidence AS confidence ORDER BY confidence DESC, sense.id LIMIT 4
UNWIND sense.ancestors AS id
WITH rejected, word, id, collect(sense.id) AS senses, sum(confidence) AS weight
MATCH (subsumer:Synset {id: id})
// A sense that meets no other is drawn alone.
WITH rejected, word, senses, id AS top, subsumer.ic * weight AS score
ORDER BY size(senses) > 1 DESC, score DESC, top LIMIT 1
MATCH linked = (word)-[:LINKED_TO]->(sense:Synset)
WHERE sense.id IN senses
OPTIONAL MATCH down = (word)-[:ALIGNED_TO]->(:TargetWord)-[:HAS_SENSE]->(sense)
UNWIND sense.ancestors AS id
OPTIONAL MATCH up = (below:Synset {id: id})-[:IS_A]->(above:Synset)
// Browser draws every edge between the nodes, so a rejected synset stays out of the way up too.
WHERE top IN above.ancestors AND (rejected OR NOT EXISTS {
  MATCH (word)-[:LINKED_TO {review: 'rejected'}]->(wrong:Synset) WHERE wrong.id IN [below.id, above.id]
})
RETURN linked, down, collect(up) AS ups
