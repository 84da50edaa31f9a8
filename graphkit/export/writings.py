"""Bring the team's definitions and lexical gaps into the synsets that a merged wordnet has already."""

from collections.abc import Iterator

from graphkit.base.progress import note
from graphkit.export import lmf
from graphkit.export.outline import Edit, Element, removal, with_attributes
from graphkit.export.updating import our_ids
from graphkit.review.log import definitions
from graphkit.review.results import Results


def writing_updates(
    results: Results, lang: str, lexicon: Element, data: bytes, newline: bytes, name: str
) -> Iterator[Edit]:
    """A definition is graphkit's if the decisions have ever had it. Any other stays, after the team's."""
    written = results.writings().filter(lang=lang).with_columns(xml=lmf.definition_element(lang))
    now = {row["synset"]: row for row in written.iter_rows(named=True)}
    decided, earlier, ours = results.decisions(), definitions(results.file), our_ids(results, lexicon)
    used = {element.attributes["synset"] for element in lexicon.descendants() if element.tag == "Sense"}
    worded = 0
    for synset in lexicon.named("Synset"):
        if (key := (lang, ours[synset.id])) not in decided.definitions and key not in decided.gaps:
            continue
        row = now.get(key[1], {"definition": "", "gap": False})
        texts = [(one, one.text(data)) for one in synset.named("Definition")]
        for element, text in texts:
            if element.attributes.get("language") == lang and text in earlier - {row["definition"]}:
                yield removal(element, data)
        worded += row["gap"] and synset.id in used
        start, end, tag = with_attributes(
            data, synset.start, _marks(synset, row["gap"] and synset.id not in used)
        )
        if row["definition"] and row["definition"] not in (text for _, text in texts):
            tag = _with_first_child(tag, row["xml"].encode(), newline)
        yield start, end, tag
    if worded:
        note(f"Lexical gaps in {lang} that are not marked, since {name} has a word for them: {worded:,}.")


def _marks(synset: Element, is_gap: bool) -> dict[str, str | None]:
    if is_gap:
        return {"lexicalized": "false", "note": synset.attributes.get("note", lmf.GAP)}
    return dict.fromkeys(("lexicalized", "note")) if synset.attributes.get("note") == lmf.GAP else {}


def _with_first_child(tag: bytes, child: bytes, newline: bytes) -> bytes:
    if tag.endswith(b"/>"):
        return newline.join([tag.removesuffix(b"/>") + b">", child, b"    </Synset>"])
    return tag + newline + child
