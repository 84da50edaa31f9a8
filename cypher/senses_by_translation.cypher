// Which senses of a word of the wordnet each translation takes, how often, and in which corpus.
// $word (lemma): a word of the wordnet
// $lang (language, default ""): only translations into this language
MATCH (target:TargetWord {lemma: $word})<-[aligned:ALIGNED_TO]-(source:SourceWord)
WHERE aligned.graphkit <> 0 AND ($lang = '' OR source.lang =~ $lang) AND size(aligned.senses) > 0
// The stores count list places alike only from the end.
UNWIND range(1, size(aligned.senses)) AS place
WITH source.id AS translation, aligned.corpus AS corpus,
     aligned.senses[-place] AS synset, aligned.sense_counts[-place] AS count
MATCH (sense:Synset {id: synset})
WHERE sense.graphkit <> 0
RETURN translation, corpus, synset, sense.name AS name, count, sense.gloss AS gloss
ORDER BY count DESC, translation, corpus, synset
