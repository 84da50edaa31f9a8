// Diab's target sets, for the whole workspace: the English words aligned to each source word.
MATCH (source:SourceWord)-[aligned:ALIGNED_TO]->(target:TargetWord)
WHERE aligned.graphkit <> 0
RETURN source.id AS source, target.id AS target, sum(aligned.count) AS count
