"""The default store: a Ladybug file in the workspace, with no server.

The file is never changed in place. A sync or a writing query works on a copy, which then takes the file's
name, so readers need no lock and an interruption leaves the last whole graph. The copy is of a shared
template that holds the inventory; once a user has added something, it is of the graph itself.
Ladybug leaves deleted rows in its file. So the state lists each text that the file has ever quoted, and when
one of them goes, the sync ends by copying what is left to a new file.
"""

import filecmp
import json
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkit.base import storage
from graphkit.base.progress import note
from graphkit.errors import StoreError
from graphkit.graph.ladybug_file import FILE, LadybugFile, copy_file, loaded_version, log_of, signature_of
from graphkit.graph.schema import FORMAT, TABLES
from graphkit.graph.store import Columns, Goal, Parameters, Store, contents_of, would_drop

if TYPE_CHECKING:
    from subprocess import CompletedProcess

    import polars as pl

    from graphkit.graph.ladybug_writer import LadybugWriter

UNKNOWN = "?"  # among the texts of a file whose past was not recorded


class EmbeddedStore(Store):
    batch_rows = 100_000  # a word of several batches is read in each, so fewer are quicker

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.file = folder / FILE
        self.backup = folder / "backup.lbug"  # only where there are additions, which nothing could rebuild
        self.changed = folder / "changed.lbug"  # a file that was set aside, and may hold a user's values
        self._open: tuple[list, LadybugFile] | None = None

    def holds(self, goal: Goal) -> bool:
        state = self._state()
        if "check" not in state or state["signature"] != signature_of(self.file):
            with self._locked():
                state = self._checked_state(goal.discard_additions)
        return state.get("contents") == goal.contents and not _must_purge(state, goal)

    @contextmanager
    def writing(self, inventory: Path, goal: Goal) -> Iterator[LadybugWriter]:
        from graphkit.graph.ladybug_writer import template

        with self._locked():
            edited = (state := self._checked_state(discard_additions=True)).get("additions")

            def finish(file: Path) -> None:
                texts = _texts(state) | goal.texts
                if _must_purge(state, goal):
                    try:
                        self._purge_changed(state, inventory)
                        if edited:
                            self._purge(
                                file, f"To go on without your additions, move {self.folder} elsewhere."
                            )
                        texts = set(goal.texts)
                    except StoreError as error:
                        # Where no row changes it can wait, or the advised `query --write` would fail too.
                        if state.get("contents") != goal.contents:
                            raise
                        note(f"The graph's file may still hold unloaded text. {error}")
                state.update(contents=goal.contents, texts=sorted(texts))

            with self._rewritten(self.file if edited else template(inventory), state, finish) as writer:
                if edited:
                    writer.held = state["contents"]
                    writer.restore_schema()
                else:
                    writer.held, writer.pristine = contents_of(inventory, {}), True
                yield writer
                state["additions"] = edited and writer.additions()

    def query(self, cypher: str, parameters: Parameters = None, *, write: bool = False) -> list[dict]:
        if not write:
            return self._reader().query(cypher, parameters)
        with self._locked():
            if not (state := self._checked_state()):
                raise self._missing()
            with self._rewritten(self.file, state) as writer:
                before = {table: writer.own_count(table) for table in state["contents"]}
                excused = writer.uncopiable()  # an earlier release let them in
                with writer.names_kept():
                    result = writer.query(cypher, parameters)
                writer.create_tables()  # in case one was dropped
                writer.check_schema(excused)
                # The next sync puts back the rows of a table that is not recorded.
                intact = {
                    t: held for t, held in state["contents"].items() if before[t] == writer.own_count(t)
                }
                state.update(contents=intact, additions=writer.additions())
        return result

    def frame(self, cypher: str, parameters: Parameters = None, schema: Columns = None) -> pl.DataFrame:
        return self._reader().frame(cypher, parameters, schema)

    def additions(self) -> list[str]:
        if not self.folder.is_dir():
            return []
        with self._locked():
            return self._checked_state().get("additions") or []

    def release(self, discard_additions: bool = False) -> None:
        if not discard_additions and self.additions():
            return
        self.close()
        for path in (
            self.folder / "state.json",
            self.file,
            log_of(self.file),
            self.backup,
            *self.folder.glob(f"{storage.PARTIAL}*"),
        ):
            storage.remove(path)
        if discard_additions:
            storage.remove(self.changed)
            storage.remove(log_of(self.changed))

    def close(self) -> None:
        if self._open:
            self._open[1].close()
            self._open = None

    def _reader(self) -> LadybugFile:
        signature = signature_of(self.file)
        if not signature:
            raise self._missing()
        if not self._open or self._open[0] != signature:
            self.close()
            self._open = signature, LadybugFile(self.file)
        return self._open[1]

    def _missing(self) -> StoreError:
        return StoreError(f"There is no graph in {self.folder}. Load a corpus first.")

    def _state(self) -> dict[str, Any]:
        """What the file held when graphkit last wrote it; empty if that is unknown."""
        try:
            state = json.loads((self.folder / "state.json").read_bytes())
        except FileNotFoundError, ValueError:
            return {}
        if not isinstance(state, dict) or not isinstance(state.get("format"), int):
            return {}
        storage.check_format("graph", self.folder, state["format"], FORMAT)
        return state if _is_whole(state) else {}

    def _save_state(self, state: dict[str, Any], digest: str = "") -> None:
        digest = digest or storage.file_digest(self.file)
        state.update(format=FORMAT, signature=signature_of(self.file), digest=digest)
        state["check"] = _check_of(state)
        with storage.atomic(self.folder / "state.json") as scratch:
            scratch.write_text(json.dumps(state), encoding="utf-8")

    def _checked_state(self, discard_additions: bool = False) -> dict[str, Any]:
        """The state, after dealing with a file that was copied, changed by another program, or damaged."""
        state, signature = self._state(), signature_of(self.file)
        same = state.get("signature") == signature
        if same and "check" in state:
            return state
        if same or (len(signature) == 1 and state.get("digest") == storage.file_digest(self.file)):
            if "check" not in state:  # its release overlooked macros and the like, and let faults in
                seen = _inspect(self.file)
                state["additions"] = seen["additions"] or state.get("additions")
                state["contents"] = {} if seen["faults"] else state["contents"]
            self._save_state(state, "" if same else state["digest"])
            return state
        if state:
            note("The graph was changed or damaged outside graphkit, and is being rebuilt.")
        # The file is trusted only for additions that the backup lacks. Its own rows are checked by the sync.
        alike = len(signature) == 1 and self.backup.exists() and filecmp.cmp(self.file, self.backup, False)
        found = _inspect(self.file)["additions"]
        saved = found if alike else _inspect(self.backup)["additions"]
        if not found and not saved:
            if state.get("additions") and not discard_additions:
                raise would_drop(
                    [f"{name}, in damaged files" for name in state["additions"]],
                    f"Put back a copy of {self.folder}, or run `graphkit sync --discard-additions` to do without.",
                )
            return {}
        if found == saved and not alike:
            copy_file(self.file, self.changed)
            note(
                f"Your additions come from the backup. Those in the changed file are kept in {self.changed}."
            )
        state = {"contents": {}, "additions": found or saved}
        with self._rewritten(self.file if found and found != saved else self.backup, state):
            return state

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"):
            for leftover in self.folder.glob(f"{storage.PARTIAL}*"):
                storage.remove(leftover)
            yield

    @contextmanager
    def _rewritten(
        self, start: Path, state: dict[str, Any], finish: Callable[[Path], None] = lambda file: None
    ) -> Iterator[LadybugWriter]:
        """Give a copy of `start` to change. If the block ends well, it becomes the graph, with `state`."""
        from graphkit.graph.ladybug_writer import LadybugWriter

        scratch = self.folder / f"{storage.PARTIAL}graph"
        scratch.mkdir()
        try:
            copy_file(start, scratch / FILE)
            with closing(LadybugWriter(scratch / FILE)) as writer:
                yield writer
                writer.query("CHECKPOINT")
            finish(scratch / FILE)
            if state.get("additions"):
                shutil.copyfile(scratch / FILE, scratch / "backup")
                storage.flush(scratch / "backup")
                storage.replace_file(scratch / "backup", self.backup)
            self.close()
            storage.remove(log_of(self.file))
            storage.flush(scratch / FILE)
            storage.replace_file(scratch / FILE, self.file)
            if not state.get("additions"):
                storage.remove(self.backup)
            self._save_state(state)
        finally:
            storage.remove(scratch)

    def _purge_changed(self, state: dict[str, Any], inventory: Path) -> None:
        if self.changed.exists() and state.get("purged") != signature_of(self.changed):
            self._purge(self.changed, "Move that file out of the workspace, or delete it.", inventory)
            state["purged"] = signature_of(self.changed)

    def _purge(self, file: Path, advice: str, *inventory: Path) -> None:
        """Rid a file of the bytes of deleted rows; and given the inventory, of the workspace's rows too."""
        scratch = self.folder / f"{storage.PARTIAL}copy"
        scratch.mkdir()
        try:
            if (done := _run("ladybug_copy", file, scratch, *inventory)).returncode:
                reason = (done.stderr.decode(errors="replace").splitlines() or ["Ladybug crashed."])[-1]
                raise StoreError(
                    f"{self.folder / file.name} cannot be cleared of unloaded text, so nothing was changed.\n"
                    f"{reason}\n{advice}"
                )
            storage.replace_file(scratch / FILE, file)
            storage.remove(log_of(file))
        finally:
            storage.remove(scratch)


def _texts(state: dict[str, Any]) -> set[str]:
    return set(state.get("texts", [UNKNOWN]))


def _must_purge(state: dict[str, Any], goal: Goal) -> bool:
    return not goal.interim and not _texts(state) <= goal.texts


def _check_of(state: dict[str, Any]) -> str:
    return storage.digest({key: value for key, value in state.items() if key != "check"})


def _is_whole(state: dict[str, Any]) -> bool:
    if "check" in state:
        return state["check"] == _check_of(state)
    match state:  # release 0905159 wrote no check
        case {"signature": list(), "digest": str(), "contents": dict(contents)}:
            return isinstance(state.get("additions") or [], list) and all(
                table in TABLES and isinstance(held, list) and len(held) == 2
                for table, held in contents.items()
            )
    return False


def _inspect(file: Path) -> dict[str, list[str]]:
    """A file's `additions` and `faults`. One that cannot be read has none."""
    if file.exists():
        done = _run("ladybug_writer", file)
        if b"Could not set lock" in done.stderr:
            raise StoreError(f"Another program has {file} open for writing. Close it first.")
        if not done.returncode:
            return json.loads(done.stdout)
    return {"additions": [], "faults": []}


def _run(module: str, *paths: Path) -> CompletedProcess[bytes]:
    """In another process, because a damaged file or a rare type can crash Ladybug."""
    import subprocess

    loaded_version()  # or a Ladybug that cannot load would be taken for a damaged file
    command = [sys.executable, "-P", "-m", f"graphkit.graph.{module}", *(str(p.absolute()) for p in paths)]
    return subprocess.run(command, capture_output=True, check=False)
