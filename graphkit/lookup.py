"""Answer questions about single words from the graph. `show` and `subsumer` run without importing Polars."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from graphkit.base.ids import POS_NAMES, split_word_id
from graphkit.base.storage import Tables
from graphkit.errors import InputError
from graphkit.graph import Store, run_saved
from graphkit.graph.queries import subsumer_paths
from graphkit.inventory import Inventory
from graphkit.languages import fold

if TYPE_CHECKING:
    import polars as pl


def describe(
    store: Store,
    inventory: Inventory,
    lexicons: Mapping[str, Tables],
    word: str,
    lang: str | None,
    tagged: bool = True,
    givens: Mapping[str, Tables] | None = None,
    links: Tables | None = None,
) -> list[dict[str, Any]]:
    languages = list(lexicons)
    if lang:
        from graphkit.languages.tags import languages_named

        languages = languages_named(lang, [inventory.lang, *lexicons])
    givens, own = givens or {}, sorted(lexicons.keys() & languages)
    found = [entry for code in (languages if lang else [""]) for entry in _describe(store, word, code)]
    for code in [] if found else languages if lang else [inventory.lang, *languages]:
        form = _respelled(givens.get(code), word, code)
        found += (
            _describe(store, form, code)
            or _with_form(store, lexicons.get(code), form, code)
            or [entry for lemma in _lemmas(inventory, form, code) for entry in _describe(store, lemma, code)]
        )
    alike = {}
    if not found or any(entry["lang"] != inventory.lang for entry in found):
        alike = {code: _alike(lexicons[code], givens.get(code), fold(word, code)) for code in own}
    if not found:
        from graphkit.links.reasons import why_unaligned

        for code in own:
            given = givens.get(code)
            if reason := why_unaligned(lexicons[code], _respelled(given, word, code), given):
                others = ", ".join(_lemmas_of(alike[code]))
                raise InputError(
                    f"{word!r} has no link. It {reason}." + f" Spelled alike: {others}." * bool(others)
                )
        found = [entry for code in own for entry in _with_ids(store, alike[code])]
    if not found:
        raise InputError(f"{word!r} is neither in {inventory.name} nor aligned in the workspace's corpora.")
    shown = {entry["lemma"] for entry in found}
    if links and "corrections" in links and alike:
        found = _corrected(store, found, links.read("corrections"))
    for entry in found:
        if entry["lang"] != inventory.lang:
            from graphkit.links.meanings import meanings_of

            entry |= meanings_of(store, entry["word"], entry["links"])
            entry["alike"] = [one for one in _lemmas_of(alike.get(entry["lang"], ())) if one not in shown]
            if tagged and not entry["links"] and entry["lang"] in lexicons:
                from graphkit.links.reasons import why_unlinked

                entry["unlinked"] = why_unlinked(lexicons[entry["lang"]], inventory, entry["word"])
    return sorted(
        found, key=lambda entry: (-sum(row["count"] for row in entry["translations"]), entry["word"])
    )


def lacks(store: Store, inventory: Inventory, word: str) -> bool:
    """Whether `word` may be a form of a lemma that the inventory has, and a partial graph does not."""
    import polars as pl

    lemmas = [fold(word, ""), fold(word, "tr"), *_lemmas(inventory, word, inventory.lang)]
    listed = set(inventory.read("TargetWord").filter(pl.col("lemma").is_in(lemmas))["lemma"])
    return not all(run_saved(store, "senses", word=lemma) for lemma in listed)


def _describe(store: Store, word: str, lang: str) -> list[dict[str, Any]]:
    kinds = ("translations", "links", "senses", "clusters")
    entries: dict[str, dict[str, Any]] = {}
    for kind in kinds:
        for row in run_saved(store, kind, word=word, **{} if kind == "senses" else {"lang": lang}):
            name = row.pop("word")
            blank = {"word": name, **dict(zip(("lang", "lemma", "pos"), split_word_id(name), strict=True))}
            entries.setdefault(name, blank | {kind: [] for kind in kinds})[kind].append(row)
    return [entry for entry in entries.values() if lang in ("", entry["lang"])]


def _with_form(store: Store, lexicon: Tables | None, form: str, lang: str) -> list[dict[str, Any]]:
    """The words that have this as an inflected form, another spelling or a stem."""
    if not lexicon or "forms" not in lexicon:  # an earlier release kept none
        return []
    return _with_ids(store, set(lexicon.read("forms").filter(form=fold(form, lang))["source"]))


def _with_ids(store: Store, ids: Collection[str]) -> list[dict[str, Any]]:
    words = sorted({split_word_id(word)[:2] for word in ids})
    return [entry for lang, lemma in words for entry in _describe(store, lemma, lang) if entry["word"] in ids]


def _lemmas_of(ids: Collection[str]) -> list[str]:
    return sorted({split_word_id(word)[1] for word in ids})


def _respelled(given: Tables | None, word: str, lang: str) -> str:
    """Folded, and in the profile's spellings."""
    spellings = dict(given.read("spellings").rows()) if given else {}
    return " ".join(spellings.get(part, part) for part in fold(word, lang).split(" "))


def _alike(lexicon: Tables, given: Tables | None, form: str) -> set[str]:
    """The ids of the words whose lemma differs from this only by marks, spaces and hyphens; or else a form."""
    import polars as pl

    from graphkit.base.ids import lemma_of
    from graphkit.lexicon.spellings import letters

    def is_alike(word: pl.Expr) -> pl.Expr:
        # Turkish ı is typed as i where ç is typed as c.
        return letters(word).str.replace_all("ı", "i") == letters(pl.lit(form)).str.replace_all("ı", "i")

    words = [lexicon.read("aligned", ["source"]), *([given.read("pairs", ["source"])] if given else [])]
    found = pl.concat(words).unique().filter(is_alike(lemma_of("source")))
    if found.is_empty() and "forms" in lexicon:
        found = lexicon.read("forms").filter(is_alike(pl.col("form")))
    return set(found["source"])


def _corrected(store: Store, found: list[dict[str, Any]], corrections: pl.DataFrame) -> list[dict[str, Any]]:
    """With the words that review has moved links to. One that has lost them all gives way."""
    entries = {entry["word"]: entry for entry in found}
    for old in found:
        for new in _with_ids(store, set(corrections.filter(source=old["word"])["corrected"])):
            # The alignments stay with the corpus's word.
            translations = old["translations"] + new["translations"]
            entries[new["word"]] = new | {"corrected_from": old["lemma"], "translations": translations}
            if not old["links"]:
                entries.pop(old["word"], None)
    return list(entries.values())


def _lemmas(inventory: Inventory, form: str, lang: str) -> list[str]:
    """What an inflected form may be a form of."""
    import polars as pl

    from graphkit.corpus.morphy import readings
    from graphkit.corpus.tokens import Analysis, analyse

    if lang == inventory.lang:
        return readings(pl.Series([fold(form, lang)]), inventory)["word"].unique().sort().to_list()
    return [" ".join(analyse(pl.DataFrame({"sentence": [0], "text": [form]}), Analysis(lang))["word"])]


def _english(store: Store, inventory: Inventory, word: str, parts: str) -> list[str]:
    """The ids of `word` in these parts of speech, as it is or else as an inflected form."""
    if not set(parts) <= set("nv"):
        raise InputError("Only nouns (n) and verbs (v) have subsumers.")

    def find(lemma: str) -> list[str]:
        words = {row["word"] for row in run_saved(store, "senses", word=lemma)}
        return sorted(word for word in words if split_word_id(word)[2] in parts)

    ids = find(word) or [found for lemma in _lemmas(inventory, word, inventory.lang) for found in find(lemma)]
    if not ids:
        raise InputError(f"{inventory.name} has no {' or '.join(POS_NAMES[pos] for pos in parts)} {word!r}.")
    return ids


def subsumers(
    store: Store, inventory: Inventory, first: str, second: str, pos: str | None
) -> list[dict[str, Any]]:
    """As nouns if both words can be, else as verbs."""
    ones, twos = (_english(store, inventory, word, pos or "nv") for word in (first, second))
    pairs = [(one, two) for one in ones for two in twos if split_word_id(one)[2] == split_word_id(two)[2]]
    if not pairs:
        raise InputError(
            f"One of {first!r} and {second!r} is a noun and the other a verb, so nothing is above both."
        )
    return subsumer_paths(store, *pairs[0])


def group(store: Store, inventory: Inventory, words: Sequence[str], pos: str) -> pl.DataFrame:
    import polars as pl

    from graphkit.graph import traversals
    from graphkit.senses.resnik import disambiguate_class

    ids = list(dict.fromkeys(_english(store, inventory, word, pos)[0] for word in words))
    if len(ids) < 2:
        raise InputError("A group needs two or more different words.")
    groups = pl.DataFrame({"group": 0, "word": ids}).with_row_index("order")
    scored = disambiguate_class(
        groups, traversals.most_informative_subsumers(store, groups), inventory.senses
    )
    synsets = inventory.synsets
    return (
        scored.join(groups, on="word")
        .join(inventory.senses, on=["word", "synset"])
        .join(synsets.select("gloss", synset="id"), on="synset")
        .sort("order", "rank")
        .select(
            word="lemma",
            sense="rank",
            synset="synset",
            confidence=pl.col("confidence").round(4),
            subsumer=pl.col("subsumer").replace_strict(synsets["id"], synsets["name"], default=""),
            gloss="gloss",
        )
    )
