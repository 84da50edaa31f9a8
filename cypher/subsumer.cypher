// The most informative subsumer of two words of the wordnet, with the shortest paths from each word up to it.
// $first (lemma): a word of the wordnet
// $second (lemma): another
// $pos (text, default "n"): n for nouns, v for verbs
MATCH (word:TargetWord)-[has:HAS_SENSE]->(sense:Synset)
WHERE word.lemma IN [$first, $second] AND word.pos = $pos AND has.graphkit <> 0
MATCH path = (sense)-[:IS_A*0..30]->(ancestor:Synset)
WHERE all(edge IN relationships(path) WHERE edge.graphkit <> 0)
UNWIND nodes(path) AS step
WITH word.lemma AS word, ancestor, path, collect(step.name) AS names
WITH word, ancestor, min(size(names)) AS least, collect(names) AS paths
WITH ancestor, collect(word) AS words, collect({word: word, least: least, paths: paths}) AS sides
WHERE $first IN words AND $second IN words
WITH max(ancestor.ic) AS best,
     collect({id: ancestor.id, name: ancestor.name, gloss: ancestor.gloss, ic: ancestor.ic, sides: sides}) AS shared
UNWIND shared AS subsumer
UNWIND subsumer.sides AS side
UNWIND side.paths AS path
WITH subsumer.id AS id, subsumer.name AS name, subsumer.gloss AS gloss, subsumer.ic AS ic, best,
     side.word AS word, side.least AS least, path
WHERE ic = best AND size(path) = least
RETURN id, name, ic, word, path, gloss
ORDER BY id, word
