// All languages' words for a synset: the inventory's own, and the published links.
// $synset (text): an id or a name, such as 09213565-n or bank.n.01
MATCH (sense:Synset)<-[edge:HAS_SENSE|LINKED_TO]-(word:TargetWord|SourceWord)
WHERE (sense.id = $synset OR sense.name = $synset) AND edge.graphkit <> 0 AND coalesce(edge.publish, true)
RETURN word.lang AS lang, word.lemma AS lemma, coalesce(edge.confidence, 1.0) AS confidence, edge.count AS count
ORDER BY lang, confidence DESC, lemma
