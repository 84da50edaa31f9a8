// The target sets of some source words.
// $sources (list): word ids, such as ["fr:rive:n"]
UNWIND $sources AS id
MATCH (source:SourceWord {id: id})-[aligned:ALIGNED_TO]->(target:TargetWord)
WHERE aligned.graphkit <> 0
RETURN source.id AS source, target.id AS target, sum(aligned.count) AS count
