"""A workspace in use: change it all or not at all, and keep its graph equal to its state."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from graphkit.base import storage
from graphkit.base.parallel import cluster
from graphkit.base.progress import note
from graphkit.errors import GraphkitError, InputError, WorkspaceError
from graphkit.graph import Store, open_store
from graphkit.graph.schema import TABLES
from graphkit.graph.store import would_drop
from graphkit.inventory import Inventory, load_inventory
from graphkit.workspace import locking, outbox, servers
from graphkit.workspace.migrations import UNKNOWN
from graphkit.workspace.scratch_graph import ScratchGraph
from graphkit.workspace.shadow import Shadow, is_read_only
from graphkit.workspace.state import MANIFEST, State, read_state, write_state

EMBEDDED = "embedded"  # in place of a URI, moves the graph back into the workspace
EXTENTS = ("part", "whole")  # how much of the inventory a server keeps
WAIT = 5  # seconds: long enough for a reader that is checking the graph


@dataclass
class Session:
    root: Path
    neo4j: str | None  # the store that was asked for
    database: str | None
    graph: str | None
    scheduler: str | None
    discard_additions: bool
    models: Path | None
    _stores: dict[tuple[Path, str, str | None, str | None], Store] = field(default_factory=dict)
    _changing: State | None = None
    _shadow: Shadow | None = None
    _scratch: ScratchGraph | None = None

    @property
    def is_changing(self) -> bool:
        return self._changing is not None

    def state(self) -> State:
        """The state being changed, or else the last complete one."""
        if self._changing:
            return self._changing
        self._check_folders("stages", "graph")
        if self._shadow and not (self._shadow.is_current and is_read_only(self.root)):
            self.close()
        return read_state(self._shadow.root if self._shadow else self.root, self.models)

    def _check_folders(self, *names: str) -> None:
        for path in (self.root / name for name in names):
            if path.exists(follow_symlinks=False) and not path.is_dir():
                raise WorkspaceError(
                    f"{path} is in the way: graphkit needs a folder of that name. Move that file away."
                )

    def check_writable(self) -> None:
        self._check_folders("stages", "graph", outbox.OUT, outbox.ASIDE)
        if is_read_only(self.root):
            raise WorkspaceError(
                f"The workspace {self.root} is read-only to you, and this command would change it. "
                "Copy it to a folder of your own, make the copy writable, and name it with -w."
            )

    def loaded(self) -> State:
        state = self.state()
        if not state.corpora:
            raise WorkspaceError(
                f"There is no corpus in {self.root}. Load one with `graphkit run news.en news.es`, "
                "or name another workspace with -w."
            )
        return state

    def store(self, state: State) -> Store:
        place = self.root if state.neo4j else state.root, state.id, state.neo4j, state.database
        if place not in self._stores:
            if state.neo4j and state.neo4j != self.neo4j:
                servers.check_given(state.neo4j)
            self._stores[place] = open_store(*place)
            if state.neo4j and state.neo4j == self.neo4j:
                servers.remember(state.neo4j)
        return self._stores[place]

    def sync(self, state: State, interim: bool = False) -> Store:
        # A server holds the state of the workspace itself, and never of its shadow.
        store = self.store(replace(state, neo4j=None, database=None) if self._shadow else state)
        if "inventory" in state.stages:
            store.sync(
                state.stage("inventory").folder,
                graph_tables(state),
                graph_texts(state),
                discard_additions=self.discard_additions,
                interim=interim,
                # A word whose lemma has changed may stay for a user's note. One whose text has gone may not.
                keep_words=not interim and read_state(self.root).texts <= state.texts,
                partial=state.is_partial,
            )
        return store

    def settle_graph(self) -> Store:
        """Make the graph ready to be read: move it if another store was asked for, or else repair it if need be."""
        state = self.loaded()
        if self._home(state) != (state.neo4j, state.database, state.graph):
            with self.changing() as state:
                return self.store(state)
        if is_read_only(self.root):
            try:
                return self.store(state) if state.neo4j else self.sync(self._shadowed(), interim=True)
            except FileNotFoundError:  # there is no temporary folder either
                return self.store(state)
        with suppress(locking.Busy), locking.locked(self.root, 0):  # or a writer is at work
            return self.sync(self.state(), interim=True)
        return self.store(state)

    def interim_graph(self) -> Store:
        """During a change: the graph, with the words and alignments that the state has so far."""
        self._claim(state := self.state())
        if state.is_partial and not read_state(self.root).texts <= state.texts:
            # A small server may have room for the old text's links or the new text's words, and not for both.
            stages = {role: name for role, name in state.stages.items() if role not in ("links", "matches")}
            state = replace(state, stages=stages)
        return self.sync(state, interim=True)

    def whole_graph(self) -> Store:
        """The settled graph; or where that is a part, a scratch one with the same rows and all of the inventory."""
        store, state = self.settle_graph(), self.state()
        return self._scratch_graph(state.inventory, graph_tables(state)) if state.is_partial else store

    def wordnet_graph(self) -> tuple[Store, Inventory]:
        """A question about WordNet alone needs no corpus. Unless the graph has all of it, it gets a scratch one."""
        if self.state().corpora:
            store, state = self.settle_graph(), self.state()
            return self._scratch_graph(state.inventory, {}) if state.is_partial else store, state.inventory
        return self._scratch_graph(inventory := load_inventory(), {}), inventory

    def _scratch_graph(self, inventory: Inventory, tables: dict[str, list[Path]]) -> Store:
        self._scratch = self._scratch or ScratchGraph()
        self._scratch.store.sync(inventory.folder, tables)
        return self._scratch.store

    @contextmanager
    def changing(self) -> Iterator[State]:
        """Give the state to change. It becomes the workspace's, graph and all, only if the block ends well."""
        if self._changing:
            yield self._changing
            return
        self.check_writable()
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root} is a file. A workspace is a folder; name one with -w.")
        new = not self.root.exists()
        self.root.mkdir(parents=True, exist_ok=True)
        try:
            with locking.locked(self.root, WAIT), locking.announced(self.root), cluster(self.scheduler):
                yield from self._transaction()
        except InputError:
            if new and not (self.root / MANIFEST).exists():
                storage.remove(self.root)
            raise

    @contextmanager
    def deriving(self) -> Iterator[State]:
        """`changing`, for making again what follows from the rest. A read-only workspace uses its shadow."""
        if self._changing or not is_read_only(self.root):
            with self.changing() as state:
                yield state
            return
        self._changing = state = self._shadowed()
        try:
            yield state
            write_state(state)
        except GraphkitError as error:
            raise type(error)(str(error).replace(str(state.root), str(self.root))) from error
        finally:
            self._changing = None

    def _shadowed(self) -> State:
        state = self.state()
        if not self._shadow:
            self._shadow = Shadow(self.root)
            state = self.state()
        return state

    def _transaction(self) -> Iterator[State]:
        state, found = read_state(self.root, self.models), locking.stages_on_disk(self.root)
        self._move(state)
        self.store(state)  # a server that is down should stop the work before it starts
        if any(UNKNOWN in versions for versions in state.outputs.values()):
            from graphkit.workspace.outputs import recognise

            recognise(state)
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
            outbox.remove_stale(state)
            locking.sweep(state, keep=set())
        finally:
            self._changing = None

    def commit(self, state: State) -> None:
        self._drop_scratch()  # which may quote text that is going
        self._claim(state)
        self.sync(state)
        self._vacate(state)
        write_state(state)

    def _vacate(self, state: State) -> None:
        """A store that the graph has left would go on quoting a corpus after its unload."""
        if state.neo4j and any(self.root.glob("graph/*.lbug")):
            with open_store(self.root, state.id) as embedded:
                if not self.discard_additions:  # a file that was set aside stays, without the corpora
                    embedded.sync(state.stage("inventory").folder, {}, discard_additions=True)
                embedded.release(self.discard_additions)
        elif self.neo4j == EMBEDDED and (before := read_state(self.root)).neo4j and before.corpora:
            if not servers.was_given(before.neo4j):  # it is someone else's
                return
            try:
                self.store(before).sync(
                    state.stage("inventory").folder, {}, interim=True, partial=before.is_partial
                )
                self.store(before).release()
            except GraphkitError:  # it may be down, and be left for that very reason
                note(f"{before.neo4j} was not emptied. For that, move the graph to it and back again.")

    def _claim(self, state: State) -> None:
        """A server knows the workspace by its id, so that is saved before the server first hears it."""
        if not (self.root / MANIFEST).exists():
            write_state(State(self.root, state.id, quality=state.quality))

    def _undo_graph(self) -> None:
        with suppress(GraphkitError):
            if not (state := read_state(self.root)).damaged:  # or the command that mends it does the sync
                self.sync(state, interim=True)

    def _home(self, state: State) -> tuple[str | None, str | None, str]:
        uri, database = self.neo4j or state.neo4j, self.database or state.database
        if uri == EMBEDDED:
            uri = database = None
        if self.graph == "part" and not uri:
            raise InputError("--graph part is for a Neo4j server that is too small. Give --neo4j URI too.")
        return uri, database, self.graph or state.graph

    def _move(self, state: State) -> None:
        """A server keeps what users added there; the embedded file would only hide it."""
        home = self._home(state)
        leaving = home[0] and not state.neo4j and not self.discard_additions
        if leaving and (additions := self.store(state).additions()):
            raise would_drop(additions)
        state.neo4j, state.database, state.graph = home

    def _drop_scratch(self) -> None:
        if self._scratch:
            self._scratch.close()
            self._scratch = None

    def close(self) -> None:
        self._drop_scratch()
        while self._stores:
            self._stores.popitem()[1].close()
        if self._shadow:
            self._shadow.close()
            self._shadow = None


def graph_texts(state: State) -> set[str]:
    """What the graph quotes. Links that are out of date may quote text that has since been replaced."""
    stale = "links" in state.stages and not state.tags_are_current
    return state.texts | {state.stages["links"]} if stale else state.texts


def graph_tables(state: State) -> dict[str, list[Path]]:
    """Each stage gives the graph the files that are named after its tables. The first spelling of a word wins."""
    roles = ("links", *(f"lexicon:{lang}" for lang in state.languages), "clusters", "matches")
    stages = [state.stage(role) for role in roles if role in state.stages]
    tables = {name: [stage.path(name) for stage in stages if name in stage] for name in TABLES}
    if state.tags_are_current:
        tables["ALIGNED_TO"] = [state.stage("tags").path("ALIGNED_TO")]
    return tables
