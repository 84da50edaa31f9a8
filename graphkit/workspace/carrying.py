"""Carry decisions and exported ids over to lemmas that have changed."""

from contextlib import suppress
from pathlib import Path

import polars as pl

from graphkit.base import storage
from graphkit.base.choices import DECISIONS
from graphkit.base.ids import split_word_id
from graphkit.base.schemas import LINK, empty
from graphkit.base.shards import Shard, bitexts
from graphkit.base.stages import release
from graphkit.errors import InputError
from graphkit.export.ids import IDS, extended, first_ids
from graphkit.review import former
from graphkit.review.decisions import Decisions, Word, read_decisions
from graphkit.review.following import follow
from graphkit.review.words import Words
from graphkit.workspace.state import State


def words_of(state: State) -> Words:
    return Words(
        state.in_languages("lexicon"), state.in_languages("given"), state.inventory, state.optional("former")
    )


def decisions_of(state: State) -> Decisions:
    decisions = read_decisions(state.root / DECISIONS, state.inventory, state.languages)
    return follow(decisions, words_of(state), state.own_words)


def remember(state: State) -> None:
    """Take from another release's links what only they can tell, before they are made again."""
    if state.release == release() or not ((old := state.optional("links")) and storage.is_whole(old.folder)):
        return
    links = old.read("links", [*LINK, "method", "review", "publish"])
    if "ids" not in state.stages:  # release 0.1.0 kept no record, and they may have been exported
        _keep(state, "ids", first_ids(links.filter("publish")))
    added = links.filter((pl.col("method") == "review").all().over("source"), review="accepted")
    for lexicon in filter(lambda stage: storage.is_whole(stage.folder), state.in_languages("lexicon")):
        added = added.join(lexicon.read("SourceWord"), left_on="source", right_on="id", how="anti")
    if "moves" in old:  # a lemma that was left behind by an earlier upgrade was never hers
        left = old.read("moves").filter(pl.col("now") != "").select(Word._fields)
        added = added.filter(~pl.col("source").is_in([Word(*word).id for word in left.rows()]))
    state.own_words = sorted({*_refolded([*state.own_words, *added["source"]])})


def record_ids(state: State, links: pl.DataFrame) -> None:
    """Settle the ids of the published links, which are about to be exported."""
    links = links.filter("publish")
    _keep(state, "ids", extended(_ids(state), links, decisions_of(state), words_of(state)))


def record_lemmas(state: State, lang: str, before: storage.Tables | None) -> None:
    """Note what has become of the words of the lexicon that the language's has just replaced."""
    texts = {side.key: [corpus.target.text, side.text] for corpus, side in state.translations(lang)}
    same = {key for key in texts if state.worded.get(key) == texts[key]}
    state.worded |= texts
    after = state.stage(f"lexicon:{lang}")
    if not before or before.folder == after.folder or not storage.is_whole(before.folder):
        return

    def pairs(lexicon: storage.Tables, shard: Shard) -> pl.DataFrame:
        return (lexicon / shard.side.key).read("pairs", former.COLUMNS, shard.number)

    shards = [shard for _, shard in bitexts(state.views(lang=lang)) if shard.side.key in same]
    new = former.changes((pairs(before, shard), pairs(after, shard)) for shard in shards)
    if new.height:
        _keep(
            state, "former", former.extended(_former(state), new, Words([after], [], state.inventory).tokens)
        )


def forget_words(state: State) -> None:
    """Keep no word of a text that has gone, unless the other texts or the decisions have it too."""
    decided = _decided_words(state)
    if (lemmas := _former(state).filter(pl.col("old").is_in(decided))).height:
        _keep(state, "former", lemmas)
    else:
        state.stages.pop("former", None)
    if "ids" not in state.stages:
        return
    record, words = _ids(state), words_of(state)
    absent = record.filter(~pl.col("source").is_in(words.pairs["source"].implode()))["source"].unique()
    today = dict(zip(absent, _refolded(absent.to_list()), strict=True))
    present = words.tokens.keys() | words.heirs(today.values()).keys() | decided
    gone = [old for old, new in today.items() if new not in present]
    if (kept := record.filter(~pl.col("source").is_in(gone))).height:
        _keep(state, "ids", kept)
    else:
        del state.stages["ids"]


def _decided_words(state: State) -> set[str]:
    with suppress(InputError):  # a mistake in that file must not keep a text from being unloaded
        decisions = read_decisions(state.root / DECISIONS, state.inventory, state.languages)
        corrected = {name for (source, _), right in decisions.lemmas.items() for name in (source, right.id)}
        return corrected | {word.id for word, _, _ in (*decisions.verdicts, *decisions.notes)}
    return set()


def _former(state: State) -> pl.DataFrame:
    return state.stage("former").read("former") if "former" in state.stages else empty(former.FORMER)


def _ids(state: State) -> pl.DataFrame:
    return state.stage("ids").read("ids") if "ids" in state.stages else empty(IDS)


def _keep(state: State, role: str, record: pl.DataFrame) -> None:
    def fill(folder: Path) -> None:
        storage.Tables(folder).write(role, record)

    state.stages[role] = storage.filled_once(state.folder, role, record.write_csv(), fill).name


def _refolded(sources: list[str]) -> list[str]:
    return [Word(*split_word_id(source)).id for source in sources]
