// The target sets of some source words, a row for each corpus.
// $sources (list): word ids, such as ["fr:rive:n"]
UNWIND $sources AS id
MATCH (source:SourceWord {id: id})-[aligned:ALIGNED_TO]->(target:TargetWord)
WHERE aligned.graphkit <> 0
RETURN source.id AS source, target.id AS target, aligned.count AS count
