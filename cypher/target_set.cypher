// A word's target set: the wordnet's words aligned to it, over all corpora.
// $word (lemma): a word of a translation
// $lang (language, default ""): its language, if that is in doubt
MATCH (source:SourceWord {lemma: $word})-[aligned:ALIGNED_TO]->(target:TargetWord)
WHERE aligned.graphkit <> 0 AND ($lang = '' OR source.lang =~ $lang)
WITH source.id AS word, target.lemma AS english, target.pos AS pos, sum(aligned.count) AS count
RETURN word, english, pos, count
ORDER BY word, count DESC, english, pos
