"""What to do about stages whose files are missing, cut short or changed."""

from pathlib import Path
from shutil import copy

from graphkit.base import storage
from graphkit.base.progress import note
from graphkit.errors import WorkspaceError
from graphkit.inventory import load_inventory
from graphkit.workspace.state import State, read_state


def copy_inventory(state: State, cached: Path) -> None:
    # Not copytree, which buries a full disk in a list of errors.
    storage.refill(state.folder / cached.name, lambda to: [copy(file, to) for file in cached.iterdir()])


def forget_damage(state: State) -> None:
    """A damaged stage is filled again when it is next asked for. Until then, nothing may read it."""
    note("Some of the workspace's files are damaged or missing. Making them again...")
    if (name := state.stages["inventory"]) in state.damaged:
        load_inventory()
        copies = storage.cache_folder().glob(f"tables-*/{name}")
        if not (cached := next((one for one in copies if storage.is_whole(one.parent)), None)):
            raise WorkspaceError(
                f"The wordnet in {state.folder / name} is damaged. Load a corpus again, with the same --wordnet."
            )
        copy_inventory(state, cached)
    for role in ("tags", "candidates", "links", "retags", "matches", "originals", "ids", "former"):
        if state.stages.get(role) in state.damaged:
            del state.stages[role]
            if role == "ids":
                note("The record of exported ids is lost, so ids follow today's lemmas from now on.")
    for side in (side for corpus in state.corpora for side in corpus.sides if side.encoded in state.damaged):
        side.encoded = ""
    state.tagged, state.damaged = [], set()


def check_corpora(state: State) -> None:
    """What the user gave cannot be made again."""
    if not (lost := _lost_corpora(state)):
        return
    # Unloading one would stop at the next, so the advice counts those that this command has taken out.
    if len(names := sorted(lost | _lost_corpora(read_state(state.root)))) > 1:
        raise WorkspaceError(
            f"The corpora {', '.join(map(repr, names))} are damaged, in {state.folder}. Load the files of each "
            "again, or take every corpus out with `graphkit unload --all`."
        )
    raise WorkspaceError(
        f"The corpus {names[0]!r} is damaged, in {lost[names[0]]}. Load its files again, "
        f"or take it out with `graphkit unload {names[0]}`."
    )


def _lost_corpora(state: State) -> dict[str, Path]:
    lost = {}
    for corpus in state.corpora:
        alignments = [side.alignment for side in corpus.translations if side.given_alignment]
        for name in filter(None, (corpus.skipped, *alignments, *(side.text for side in corpus.sides))):
            if not storage.is_whole(state.folder / name):
                lost[corpus.name] = state.folder / name
    return lost
