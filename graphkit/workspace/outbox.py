"""The `out/` folder: it holds no stale file of graphkit's, and a person's file there is never lost.

`State.outputs` has the digest of each file that was written, and what it was made from. A file with any other
content is a person's.
"""

import stat
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from graphkit.base.progress import note
from graphkit.base.storage import InUse, digest, file_digest, once_closed, remove
from graphkit.workspace.state import State, write_state

OUT, ASIDE = "out", "set-aside"

type Versions = dict[str, dict[str, str]]  # by a file's digest, the `sources` that it was made from


def sources(state: State) -> dict[str, str]:
    """A name for each thing that files are made from, which changes when it does."""
    tagged = state.tags_are_current
    return {
        "release": state.release,
        "corpora": digest([(corpus.name, corpus.skipped) for corpus in state.corpora]),
        "tags": state.stages["tags"] if tagged else "",
        "links": state.stages["links"] if tagged else "",
        "retags": state.stages.get("retags", "") if tagged else "",
        "clusters": digest(state.stages.get("clusters"), state.stages.get("matches")),
        "cutoffs": digest(state.cutoffs),
        "originals": state.stages.get("originals", ""),
        "about": digest({lang: about for lang, about in state.about.items() if about}),
    }


def admit(state: State, new: dict[str, tuple[Path, Sequence[str]]]) -> None:
    """Make way for new files, each given by name as its scratch path and its `sources`.

    They are recorded before they take their names, so that after a crash none is taken for a person's.
    """
    now = sources(state)
    for name, (scratch, made_from) in new.items():
        versions = state.outputs.setdefault(name, {})
        versions[file_digest(scratch)] = {source: now[source] for source in ("release", *made_from)}
        _set_aside_if_changed(state, name)
        if name in state.modes:
            scratch.chmod(state.modes[name])
    write_state(state)


def _current(versions: Versions, now: dict[str, str]) -> Versions:
    """Those of a file's versions whose sources are still these."""
    return {key: made for key, made in versions.items() if made.items() <= now.items()}


def is_current(state: State, name: str) -> bool:
    """Whether the file is as graphkit wrote it, from sources that have not changed since."""
    current, path = _current(state.outputs.get(name, {}), sources(state)), state.root / OUT / name
    return bool(current) and path.is_file() and not path.is_symlink() and file_digest(path) in current


def remove_stale(state: State) -> None:
    """Take out the files whose sources have changed. The state must be the one on disk."""
    now, removed, changed = sources(state), [], False
    for name, versions in list(state.outputs.items()):
        current = _current(versions, now)
        if current == versions:
            continue
        try:
            content = _set_aside_if_changed(state, name)
            if content and content not in current:
                remove(state.root / OUT / name)
                removed.append(name)
        except InUse:  # the command's work is done, and `status` goes on naming the file
            note(
                f"{OUT}/{name} is out of date, but another program has it open. Close it before the next export."
            )
            continue
        state.outputs[name], changed = current, True
        if not current:
            del state.outputs[name]
    if changed:
        write_state(state)
    if removed:
        advice = " `graphkit export` writes today's." if state.corpora else ""
        note(f"Removed from {OUT}/, as they are out of date: {', '.join(removed)}.{advice}")


def stale(state: State) -> list[str]:
    """The files that the next export removes or replaces. A hand edit of the decisions leaves some."""
    now = sources(state)
    if state.decisions != state.decisions_on_disk():
        del now["links"], now["retags"], now["clusters"]  # the clusters are matched to synsets by the links
    return sorted(
        name
        for name, versions in state.outputs.items()
        if (state.root / OUT / name).is_file() and not _current(versions, now)
    )


def note_kept(state: State) -> None:
    """After an unload: where its text may remain, in files that are not graphkit's to delete."""
    kept = [path for path in state.root.glob(f"{OUT}/*") if path.name not in state.outputs]
    if any(path.is_file() for path in state.root.glob(f"{ASIDE}/**")):
        kept.append(state.root / ASIDE)
    if kept:
        places = ", ".join(map(str, sorted(kept)))
        note(f"Your own files may still quote the unloaded text. Delete what you do not need: {places}")


def _set_aside_if_changed(state: State, name: str) -> str | None:
    """Returns the file's digest, if it is graphkit's and so stays. Its mode is kept for the next of its name."""
    if Path(name).name != name:  # a manifest from someone else could name any file
        return None
    path = state.root / OUT / name
    if path.is_file() and not path.is_symlink():
        state.modes[name] = stat.S_IMODE(path.stat().st_mode)
        if (content := file_digest(path)) in state.outputs[name]:
            return content
    if path.exists(follow_symlinks=False):
        # Numbered folders leave the file its name, by which programs know its format.
        places = (state.root / ASIDE / str(number) / name for number in count(1))
        place = next(place for place in places if not place.exists(follow_symlinks=False))
        place.parent.mkdir(parents=True, exist_ok=True)
        once_closed(path, lambda: path.move(place))
        note(f"{OUT}/{name} may hold your own work, so it is now {place}.")
    return None
