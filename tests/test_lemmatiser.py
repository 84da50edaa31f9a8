"""The cached dictionaries answer as simplemma's own do."""

import simplemma
from simplemma.strategies import DefaultDictionaryFactory

from graphkit.corpus import lemmatiser

SMALL = "ms"


def test_a_cached_dictionary_has_every_entry_and_no_other():
    cached = lemmatiser.Cached().get_dictionary(SMALL)
    own = dict(DefaultDictionaryFactory().get_dictionary(SMALL))
    assert isinstance(cached, lemmatiser.Hashed) and (len(cached), dict(cached)) == (len(own), own)
    others = {other for form, lemma in own.items() for other in (form[1:], f"{form}\0{lemma}", lemma.upper())}
    assert not any(other in cached for other in others - own.keys())


def test_words_get_simplemmas_lemmas(example):
    for word in {*example[1].read_text("utf-8").split(), "e\N{COMBINING ACUTE ACCENT}tés"}:
        assert lemmatiser.likely_lemma(word, "fr") == simplemma.lemmatize(word, "fr")
        assert lemmatiser.is_listed(word, "fr") == simplemma.is_known(word, "fr")


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("GRAPHKIT_CACHE", str(tmp_path / "file/cache"))
    monkeypatch.setattr(lemmatiser, "_dictionary", lemmatiser._dictionary.__wrapped__)
    assert lemmatiser.listed_lemma("rumah", SMALL) == "rumah"
