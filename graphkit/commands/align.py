"""Align words, and nothing else."""

import sys

from graphkit.commands import options as o


def align(
    files: o.Files,
    tokenized: o.Tokenized = False,
    lang: o.Languages = None,
    encoding: o.Encoding = None,
    workspace: o.Folder = o.DEFAULT,
    neo4j: o.Neo4j = None,
    scheduler: o.Scheduler = None,
) -> None:
    """Print word alignments as Pharaoh links: 0-based, English first. The workspace is left alone.

    Example: graphkit align news.en news.es --tokenized > news.links
    """
    from graphkit.parallel import cluster
    from graphkit.workspace.aligning import align_files

    # A cluster's workers share the workspace's folder, but not this machine's temporary files.
    with cluster(scheduler):
        sys.stdout.writelines(
            align_files(files, lang or (), encoding, tokenized, workspace.absolute() if scheduler else None)
        )
