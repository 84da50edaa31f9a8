"""The Python API, on which the commands are built. Each method imports what it needs, to keep start-up quick.

The examples have `workspace`, in which the example corpus is loaded and tagged.
"""

from graphkit.api.asking import Asking
from graphkit.api.building import Building
from graphkit.api.reading import Reading
from graphkit.api.reviewing import Reviewing
from graphkit.api.scoring import Scoring


class Workspace(Building, Reviewing, Asking, Reading, Scoring):
    """A folder of corpora, with their graph, tags and links. It is made by the first `load` or `run`.

    `neo4j` moves the graph to that server, and is remembered. So is `graph`: with "part", the server keeps only
    what the corpora need of the wordnet, until "whole" is given. `scheduler` is the address of a Dask cluster.
    `discard_additions` lets a change drop nodes that carry what a user added in Cypher. `models` is a folder
    that has what graphkit would otherwise download.

    >>> with Workspace("shore") as new:
    ...     [file.name for file in new.run("examples/shore.en", "examples/shore.fr", formats="lmf")]
    ['fr.wn.xml']
    """
