// For each sense of each word in a group, the most informative subsumer that it shares with each other word.
// $words (list): word ids with their groups, such as [{"word": "en:bank:n", "groups": [1]}, ...]
// $min_ic (number, default 0): the least information content that counts
UNWIND $words AS row
WITH row.word AS word, row.groups AS groups
MATCH (entry:TargetWord {id: word})
// With a plain MATCH, Ladybug would read every sense of the inventory.
OPTIONAL MATCH (entry)-[has:HAS_SENSE]->(sense:Synset)
WHERE has.graphkit <> 0
WITH word, groups, sense
WHERE sense.id IS NOT NULL
WITH word, groups, sense.id AS synset, sense.ancestors AS ancestors
UNWIND ancestors AS id
WITH word, groups, id, collect(synset) AS senses
WITH id, collect({word: word, groups: groups, senses: senses}) AS members
WHERE size(members) > 1
MATCH (ancestor:Synset {id: id})
WHERE ancestor.graphkit <> 0 AND ancestor.ic >= $min_ic
WITH id, ancestor.ic AS ic, members
// Find the ancestors that words of a group share, and only then pair the words: most pairs share little.
UNWIND members AS member
UNWIND member.groups AS number
WITH number, id, ic, collect({word: member.word, senses: member.senses}) AS beneath
WHERE size(beneath) > 1
UNWIND beneath AS one
UNWIND beneath AS two
WITH one, two.word AS other, id, ic
WHERE one.word <> other
UNWIND one.senses AS synset
WITH one.word AS word, other, synset, max(ic) AS best, collect({id: id, ic: ic}) AS shared
UNWIND shared AS candidate
WITH word, other, synset, best, candidate
WHERE candidate.ic = best
RETURN word, other, synset, min(candidate.id) AS subsumer, best AS ic
