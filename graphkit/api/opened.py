"""What every part of the API stands on: an open workspace, and its state, as up to date as each part needs it."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from graphkit.api.arguments import File, as_paths
from graphkit.base.choices import QUALITIES, check_choice
from graphkit.base.progress import note
from graphkit.errors import InputError
from graphkit.workspace.session import EXTENTS, Session
from graphkit.workspace.state import State

if TYPE_CHECKING:
    from graphkit.induction.senses import Induced
    from graphkit.review.results import Results


class Opened:
    def __init__(
        self,
        path: File = "workspace",
        *,
        neo4j: str | None = None,
        database: str | None = None,
        graph: str | None = None,
        scheduler: str | None = None,
        discard_additions: bool = False,
        models: File | None = None,
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        models = models or os.environ.get("GRAPHKIT_MODELS")
        self._models = as_paths(models)[0] if models else None
        if graph is not None:
            check_choice("graph", graph, EXTENTS)
        self.session = Session(self.path, neo4j, database, graph, scheduler, discard_additions, self._models)
        if self._models:
            from graphkit.workspace.downloads import take_archives

            take_archives(self._models)

    def check_writable(self) -> None:
        """Raise a `WorkspaceError` if this user may only read the workspace.

        >>> workspace.check_writable()
        """
        self.session.check_writable()

    def close(self) -> None:
        self.session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _quality(self, asked: str | None) -> str:
        check_choice("quality", quality := asked or self.session.state().quality, QUALITIES)
        return quality

    def _linked(self) -> State:
        """The state, with its links up to date. If they are, it takes no lock, so that readers run side by side."""
        state = self.session.loaded()
        if state.outdated or not state.tags_are_current or state.decisions != state.decisions_on_disk():
            self._update_links()
        return self.session.state()

    def _changing(self) -> AbstractContextManager[State]:
        self.session.loaded()
        return self.session.changing()

    def _update_links(self) -> None:
        from graphkit.workspace import pipeline

        self.session.loaded()
        with self.session.deriving() as state:
            pipeline.update_links(state, self.session.interim_graph)

    def _repair(self) -> None:
        if (state := self.session.state()).corpora and state.damaged:
            self._upgraded()

    def _stored(self) -> State:
        """The state, for reading the links or the graph, which any release can do."""
        self._repair()
        if (state := self.session.loaded()).outdated:
            note("Another release of graphkit made these results. `graphkit export` brings them up to date.")
        return state

    def _upgraded(self) -> State:
        """The state, for reading other stages. If they are outdated, they are first made again."""
        if (state := self.session.loaded()).outdated:
            from graphkit.workspace import pipeline

            with self.session.deriving() as state:
                if state.tags_are_current:
                    pipeline.tag(state, self.session.interim_graph)
                else:
                    pipeline.rebuild(state)
        return state

    def _results(self, tagged: bool = False) -> Results:
        from graphkit.workspace.outputs import results_of

        if not (state := self._upgraded()).tags_are_current and tagged:
            raise InputError(f"The corpora in {self.path} are not tagged yet. Run `graphkit tag` first.")
        return results_of(state)

    def _induced(self) -> Induced:
        from graphkit.workspace.outputs import induced_in

        return induced_in(self._upgraded())
