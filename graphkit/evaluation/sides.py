"""Which side of which corpus is to be scored."""

from graphkit.base.shards import Side
from graphkit.errors import InputError
from graphkit.languages.tags import choose_language, language_tag


def choose_sides(corpora: list[Side], corpus: str | None, lang: str | None) -> list[tuple[Side, Side]]:
    """The sides that the user means, each after its English. A translation may be named in place of its corpus."""
    languages = sorted({side.lang for english in corpora for side in english.translations})
    is_english = lang and language_tag(lang) == corpora[0].lang
    lang = corpora[0].lang if is_english else choose_language(lang, languages)
    sides = [(c, side) for c in corpora for side in (c, *c.translations) if side.lang == lang]
    named = [pair for pair in sides if corpus in (None, pair[1].name)]
    if found := named or [pair for pair in sides if pair[1].corpus == corpus]:
        return found
    raise InputError(
        f"No corpus in {lang} is named {corpus!r}. There are: {', '.join(s.name for _, s in sides)}."
    )
