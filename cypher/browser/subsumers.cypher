// Diab's picture: a word's target set, the senses that it chose, and the paths to where those meet.
// $word (lemma): a word of a translation
// $lang (text, default ""): its language, if that is in doubt
MATCH (word:SourceWord {lemma: $word})-[link:LINKED_TO]->(sense:Synset)
WHERE $lang IN ['', word.lang] AND link.graphkit <> 0 AND link.subsumer <> ''
WITH word, link, sense ORDER BY link.confidence DESC, sense.id LIMIT 4
MATCH down = (word)-[:ALIGNED_TO]->(:TargetWord)-[:HAS_SENSE]->(sense)
MATCH up = (sense)-[:IS_A*0..30]->(subsumer:Synset)
WHERE subsumer.id = link.subsumer
RETURN down, up
