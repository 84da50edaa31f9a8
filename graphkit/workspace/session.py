"""A workspace in use: change it all or not at all, and keep its graph equal to its state."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from graphkit import parallel, storage
from graphkit.errors import GraphkitError, InputError, WorkspaceError
from graphkit.graph import Store, open_store
from graphkit.graph.schema import TABLES
from graphkit.graph.store import would_drop
from graphkit.workspace import locking
from graphkit.workspace.state import MANIFEST, State, read_state, write_state

EMBEDDED = "embedded"  # in place of a URI, moves the graph back into the workspace
WAIT = 5  # seconds: long enough for a reader that is checking the graph


class Session:
    def __init__(
        self,
        root: Path,
        neo4j: str | None,
        database: str | None,
        scheduler: str | None,
        discard_additions: bool,
    ) -> None:
        self.root, self.scheduler, self.discard_additions = root, scheduler, discard_additions
        self._asked = neo4j, database
        self._stores: dict[tuple[str, str | None, str | None], Store] = {}
        self._changing: State | None = None

    def state(self) -> State:
        """The state being changed, or else the last complete one."""
        return self._changing or read_state(self.root)

    def loaded(self) -> State:
        state = self.state()
        if not state.corpora:
            raise WorkspaceError(
                f"There is no corpus in {self.root}. Load one with `graphkit run news.en news.es`, "
                "or name another workspace with -w."
            )
        return state

    def store(self, state: State) -> Store:
        place = state.id, state.neo4j, state.database
        if place not in self._stores:
            self._stores[place] = open_store(self.root, *place)
        return self._stores[place]

    def sync(self, state: State, interim: bool = False) -> Store:
        store = self.store(state)
        if "inventory" in state.stages:
            store.sync(
                state.stage("inventory"),
                graph_tables(state),
                discard_additions=self.discard_additions,
                interim=interim,
            )
        return store

    def graph(self) -> Store:
        """The graph, for reading. It is moved, repaired or caught up first, unless a writer is at work."""
        state = self.loaded()
        if self._changing:
            self._claim(state)
            return self.sync(state, interim=True)
        if self._home(state) != (state.neo4j, state.database):
            with self.changing() as state:
                return self.store(state)
        with suppress(locking.Busy, PermissionError), locking.locked(self.root, 0):
            return self.sync(self.state(), interim=True)
        return self.store(state)

    @contextmanager
    def changing(self) -> Iterator[State]:
        """Give the state to change. It becomes the workspace's, graph and all, only if the block ends well."""
        if self._changing:
            yield self._changing
            return
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root} is a file. A workspace is a folder; name one with -w.")
        new = not self.root.exists()
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            with (
                locking.locked(self.root, WAIT),
                locking.announced(self.root),
                parallel.cluster(self.scheduler),
            ):
                yield from self._transaction()
        except InputError:
            if new and not (self.root / MANIFEST).exists():
                storage.remove(self.root)
            raise

    def _transaction(self) -> Iterator[State]:
        state, found = read_state(self.root), locking.stages_on_disk(self.root)
        self._move(state)
        self.store(state)  # a server that is down should stop the work before it starts
        self._changing = state
        try:
            yield state
            self.commit(state)
        except InputError:
            # The command will not be repeated as it was, so its stages are of no use. After a crash they are.
            locking.sweep(read_state(self.root), keep=found)
            raise
        except GraphkitError:
            self._undo_graph()
            raise
        else:
            locking.sweep(state, keep=set())
        finally:
            self._changing = None

    def commit(self, state: State) -> None:
        self._claim(state)
        self.sync(state)
        write_state(state)

    def _claim(self, state: State) -> None:
        """A server knows the workspace by its id, so that is saved before the server first hears it."""
        if not (self.root / MANIFEST).exists():
            write_state(State(self.root, state.id))

    def _undo_graph(self) -> None:
        with suppress(GraphkitError):
            self.sync(read_state(self.root), interim=True)

    def _home(self, state: State) -> tuple[str | None, str | None]:
        neo4j, database = self._asked
        if neo4j == EMBEDDED:
            return None, None
        return neo4j or state.neo4j, database or state.database

    def _move(self, state: State) -> None:
        """A server keeps what users added there; the embedded file would only hide it."""
        home = self._home(state)
        leaving = home[0] and not state.neo4j and not self.discard_additions
        if leaving and (additions := self.store(state).additions()):
            raise would_drop(additions)
        state.neo4j, state.database = home

    def close(self) -> None:
        while self._stores:
            self._stores.popitem()[1].close()


def graph_tables(state: State) -> dict[str, list[Path]]:
    """Each stage gives the graph the files that are named after its tables. The first spelling of a word wins."""
    roles = ("links", *(f"lexicon:{lang}" for lang in state.languages), "clusters", "matches")
    folders = [state.stage(role) for role in roles if role in state.stages]
    tables = {
        name: [p for folder in folders if (p := folder / f"{name}.parquet").exists()] for name in TABLES
    }
    if state.tags_are_current:
        tables["ALIGNED_TO"] = [state.stage("tags") / "ALIGNED_TO.parquet"]
    return tables
