// Diab's target sets, for the whole workspace: the wordnet's words aligned to each source word, a row for each corpus.
MATCH (source:SourceWord)-[aligned:ALIGNED_TO]->(target:TargetWord)
WHERE aligned.graphkit <> 0
RETURN source.id AS source, target.id AS target, aligned.count AS count
