// The core concepts that have no published word in a language, the most frequent first.
// $lang (language): the language
// $core (list, default []): synset ids. graphkit gives the core concepts that no known wordnet has
// $limit (number, default 5000): how many rows
UNWIND $core AS wanted
MATCH (sense:Synset {id: wanted})
WHERE sense.graphkit <> 0 AND NOT EXISTS {
  MATCH (sense)<-[link:LINKED_TO]-(source:SourceWord)
  WHERE link.graphkit <> 0 AND link.publish AND source.lang =~ $lang
}
MATCH (:TargetWord)-[has:HAS_SENSE]->(sense)
WHERE has.graphkit <> 0
WITH sense, sum(has.count) AS count
RETURN sense.id AS synset, sense.name AS name, count, sense.gloss AS gloss
ORDER BY count DESC, synset
LIMIT $limit
