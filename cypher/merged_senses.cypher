// Pairs of senses of a word of the wordnet that no language tells apart: each cluster that matches one matches both.
// $limit (number, default 50): how many rows
MATCH (english:TargetWord)-[has:HAS_CLUSTER]->(c:Cluster)-[matches:MATCHES]->(sense:Synset)
WHERE has.graphkit <> 0 AND matches.graphkit <> 0
  AND EXISTS { MATCH (english)-[:HAS_SENSE]->(sense) }
WITH english.id AS word, sense.name AS name, c.id AS cluster, c.lang AS lang
ORDER BY lang, cluster SKIP 0
WITH word, name, collect(cluster) AS clusters, collect(DISTINCT lang) AS languages
WITH word, clusters, languages, collect(name) AS names
UNWIND names AS first
UNWIND names AS second
WITH word, first, second, languages, size(clusters) AS clusters
WHERE first < second
RETURN word, first, second, languages, clusters
ORDER BY size(languages) DESC, clusters DESC, word, first, second
LIMIT $limit
