// The senses of each word in a group that another word of the group shares, or is one edge away from.
// $words (list): word ids with their groups, such as [{"word": "en:bank:n", "groups": [1]}, ...]
UNWIND $words AS row
WITH row.word AS word, row.groups AS groups
MATCH (entry:TargetWord {id: word})
// With a plain MATCH, Ladybug would read every sense of the inventory.
OPTIONAL MATCH (entry)-[has:HAS_SENSE]->(sense:Synset)
WHERE has.graphkit <> 0
WITH word, groups, sense
WHERE sense.id IS NOT NULL
WITH sense, collect({word: word, groups: groups}) AS members
OPTIONAL MATCH (sense)-[edge:IS_A|RELATED]->(next:Synset)
WHERE edge.graphkit <> 0
// Each sense takes a step along its outgoing edges, and one that stays put. Words meet where the steps end.
WITH sense.id AS synset, members,
     collect({id: coalesce(next.id, ''), relation: coalesce(edge.type, 'hypernym')}) AS steps
UNWIND steps + [{id: synset, relation: 'synonym'}] AS step
WITH step.id AS id, collect({synset: synset, relation: step.relation, members: members}) AS arrivals,
     max(CASE WHEN step.relation = 'synonym' THEN 1 ELSE 0 END) AS is_sense
WHERE is_sense = 1
UNWIND arrivals AS arrival
UNWIND arrival.members AS member
WITH id, member.groups AS groups, {word: member.word, synset: arrival.synset, relation: arrival.relation} AS visit
UNWIND groups AS number
WITH number, id, collect(visit) AS met
WHERE size(met) > 1
UNWIND met AS one
UNWIND met AS two
WITH one, two
WHERE one.word <> two.word AND (one.relation = 'synonym' OR two.relation = 'synonym')
RETURN DISTINCT one.word AS word, two.word AS other, one.synset AS synset,
       CASE WHEN two.relation = 'synonym' THEN one.relation
            WHEN two.relation = 'hypernym' THEN 'hyponym'
            ELSE two.relation END AS relation
