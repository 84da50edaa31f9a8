// The senses of a word of the wordnet, with the words of other languages that are linked to each.
// $word (lemma): a word of the wordnet
MATCH (target:TargetWord {lemma: $word})-[has:HAS_SENSE]->(sense:Synset)
WHERE has.graphkit <> 0
OPTIONAL MATCH (sense)<-[link:LINKED_TO]-(source:SourceWord)
WHERE link.graphkit <> 0 AND link.publish
WITH target.id AS word, has.rank AS rank, sense.id AS synset, sense.name AS name, sense.gloss AS gloss,
     source.id AS linked, link.confidence AS confidence
ORDER BY confidence DESC, linked SKIP 0
WITH word, rank, synset, name, gloss, collect(linked) AS linked
RETURN word, rank, synset, name, coalesce(linked, []) AS linked, gloss
ORDER BY word, rank, synset
