// The senses of each word in a group that another word of the group shares, or is one edge away from.
// $words (list): word ids with their groups, such as [{"word": "en:bank:n", "groups": [1]}, ...]
UNWIND $words AS row
WITH row.word AS word, row.groups AS groups
MATCH (:TargetWord {id: word})-[has:HAS_SENSE]->(sense:Synset)
WHERE has.graphkit <> 0
WITH sense, collect({word: word, groups: groups}) AS members
OPTIONAL MATCH (sense)-[edge:IS_A|RELATED]->(next:Synset)
WHERE edge.graphkit <> 0
// Each sense takes a step along its outgoing edges, and one that stays put. Words meet where the steps end.
WITH sense.id AS synset, members,
     collect({id: coalesce(next.id, ''), relation: coalesce(edge.type, 'hypernym')}) AS steps
UNWIND steps + [{id: synset, relation: 'synonym'}] AS step
WITH synset, members, step
WHERE step.id <> ''
UNWIND members AS member
UNWIND member.groups AS number
WITH number, step.id AS id, collect({word: member.word, synset: synset, relation: step.relation}) AS arrivals
WHERE size(arrivals) > 1
UNWIND arrivals AS one
UNWIND arrivals AS two
WITH one, two
WHERE one.word <> two.word AND (one.relation = 'synonym' OR two.relation = 'synonym')
RETURN DISTINCT one.word AS word, two.word AS other, one.synset AS synset,
       CASE WHEN two.relation = 'synonym' THEN one.relation
            WHEN two.relation = 'hypernym' THEN 'hyponym'
            ELSE two.relation END AS relation
