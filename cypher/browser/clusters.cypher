// A word's clusters of translations, and the synsets that they match.
// $word (lemma): a word of any language
// $lang (language, default ""): its language, if that is in doubt
// $rejected (switch, default false): draw rejected links too. In Browser, change the next line to true
WITH false AS rejected
MATCH (word:SourceWord|TargetWord {lemma: $word})-[:HAS_CLUSTER]->(cluster:Cluster)-[:CONTAINS]->(member)
WHERE ($lang = '' OR word.lang =~ $lang)
WITH rejected, collect(DISTINCT word.id) + collect(member.id) AS words, collect(cluster.id) AS clusters
MATCH path = (:SourceWord|TargetWord {lemma: $word})-[:HAS_CLUSTER]->(cluster:Cluster)-[:CONTAINS|MATCHES]->(tip)
// Browser draws every edge between the nodes, so a synset stays out if any of these words rejects it.
WHERE cluster.id IN clusters AND (rejected OR NOT EXISTS {
  MATCH (source:SourceWord)-[:LINKED_TO {review: 'rejected'}]->(tip) WHERE source.id IN words
})
RETURN path
