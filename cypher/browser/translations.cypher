// A target word's senses, with the words that have published links to each.
// $word (lemma): a word of the wordnet
// $rejected (switch, default false): draw rejected links too. In Browser, change the next line to true
WITH false AS rejected
MATCH (:TargetWord {lemma: $word})-[:HAS_SENSE]->(sense:Synset)<-[link:LINKED_TO]-(source:SourceWord)
WHERE link.graphkit <> 0 AND (link.publish OR (rejected AND link.review = 'rejected'))
WITH rejected, source, sense ORDER BY link.confidence DESC, source.id, sense.id LIMIT 25
WITH rejected, collect(sense.id) AS senses, collect([source.id, sense.id]) AS links
MATCH path = (:TargetWord {lemma: $word})-[:HAS_SENSE]->(sense:Synset)<-[link:LINKED_TO]-(source:SourceWord)
// Browser draws every edge between the nodes, so a word stays out if it has a rejected link to any of these senses.
WHERE [source.id, sense.id] IN links AND (rejected OR NOT EXISTS {
  MATCH (source)-[:LINKED_TO {review: 'rejected'}]->(wrong:Synset) WHERE wrong.id IN senses
})
RETURN path
ORDER BY link.confidence DESC
