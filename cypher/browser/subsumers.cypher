// Diab's picture: a word's target set, the senses that it is linked to, and the paths to where they meet.
// $word (lemma): a word of a translation
// $lang (language, default ""): its language, if that is in doubt
MATCH (word:SourceWord {lemma: $word})-[link:LINKED_TO]->(sense:Synset)
WHERE ($lang = '' OR word.lang =~ $lang) AND link.graphkit <> 0
WITH word, sense, link.confidence AS confidence ORDER BY confidence DESC, sense.id LIMIT 4
UNWIND sense.ancestors AS id
WITH word, id, collect(sense.id) AS senses, sum(confidence) AS weight
WHERE size(senses) > 1
MATCH (subsumer:Synset {id: id})
WITH word, senses, id AS top, subsumer.ic * weight AS score ORDER BY score DESC, top LIMIT 1
MATCH down = (word)-[:ALIGNED_TO]->(:TargetWord)-[:HAS_SENSE]->(sense:Synset)
WHERE sense.id IN senses
UNWIND sense.ancestors AS id
OPTIONAL MATCH up = (:Synset {id: id})-[:IS_A]->(above:Synset)
WHERE top IN above.ancestors
RETURN down, collect(up) AS ups
