"""Work on texts that the workspace does not keep."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from graphkit.api.arguments import File, as_langs, as_paths
from graphkit.api.opened import Opened
from graphkit.base.choices import RULES, Settings, check_choice

if TYPE_CHECKING:
    import polars as pl


class Reading(Opened):
    def align(
        self,
        *files: File,
        lang: str | Sequence[str] | None = (),
        encoding: str | None = None,
        tokenized: bool = False,
        quality: str | None = None,
    ) -> Iterator[str]:
        """Pharaoh links for two files, many lines at a time. The workspace is left alone.

        >>> "".join(workspace.align("examples/shore.en", "examples/shore.fr")).count("\\n")
        224
        """
        from graphkit.workspace.aligning import align_files, ready_aligner

        reading = as_paths(files), as_langs(lang), encoding, tokenized
        ready_aligner(quality := self._quality(quality), self._models)
        return align_files(*reading, quality, self.path, self.session.scheduler)

    def pair(
        self,
        first: File,
        second: File,
        *,
        split: str = "auto",
        lang: str | Sequence[str] | None = (),
        encoding: str | None = None,
        min_confidence: float = 0.0,
        quality: str | None = None,
    ) -> pl.DataFrame:
        """Pair the sentences of two documents, or two folders, in any languages. The workspace is left alone.

        A row has its `document`, the sentence numbers on the `first` and `second` side, its `confidence`, and
        `first_text` and `second_text`. The sides of a pair under `min_confidence` get a row each.

        >>> workspace.pair("examples/shore.en", "examples/shore.fr")["first", "second"].row(9)
        ([9], [9])
        """
        from graphkit.pairing.documents import languages_of, surer_than
        from graphkit.workspace import documents

        least = Settings(min_confidence=float(min_confidence)).min_confidence
        langs = languages_of(paths := as_paths([first, second]), as_langs(lang), needed=False)
        return surer_than(
            least, documents.pair(paths, langs, encoding, split, self._quality(quality), self._models).pairs
        )

    def pair_as_text(self, first: File, second: File, format: str = "tsv", **options: Any) -> str:
        """`pair`, as TSV that `load` reads, or as TMX.

        >>> workspace.pair_as_text("examples/shore.en", "examples/shore.fr", "tmx").count("<tu>")
        224
        """
        from graphkit.export import pairs
        from graphkit.pairing.documents import languages_of

        check_choice("format", format, ("tsv", "tmx"))
        langs = languages_of(as_paths([first, second]), as_langs(options.get("lang")), needed=format == "tmx")
        return (pairs.as_tmx if format == "tmx" else pairs.as_tsv)(self.pair(first, second, **options), langs)

    def annotate(
        self,
        text: str | Path | BinaryIO,
        lang: str | None = None,
        *,
        quality: str | None = None,
        encoding: str | None = None,
        tokenized: bool = False,
        multiwords: bool = False,
        min_confidence: float = 0.0,
    ) -> Iterator[str]:
        """Tag untranslated text, as CoNLL-U, many sentences at a time. A string is the text; a `Path` names a file.

        English needs no corpus, and another language needs links. The text is not kept.

        >>> "Synset=09213565-n" in "".join(workspace.annotate("We fished from the bank of the river."))
        True
        >>> "Synset=08420278-n" in "".join(workspace.annotate("La banque prête.", "fr"))
        True
        """
        from graphkit.workspace.annotating import Annotating, annotate

        settings = Settings(min_confidence=float(min_confidence))
        quality = self._quality(quality)
        options = Annotating(lang, encoding, tokenized, multiwords, settings.min_confidence, quality)
        return annotate(self.session.state(), self._linked, text, options)

    def disambiguate(
        self,
        text: str | Path,
        lang: str | None = None,
        *,
        to: str | None = None,
        rule: str = RULES[0],
        encoding: str | None = None,
    ) -> pl.DataFrame:
        """The induced sense of each content word of untranslated text. A string is the text; a `Path` names a file.

        >>> _ = workspace.induce()
        >>> workspace.disambiguate("The bank lends money.")["translation"][0]
        'banque'
        """
        import polars as pl

        return pl.concat(self.disambiguate_in_parts(text, lang, to=to, rule=rule, encoding=encoding))

    def disambiguate_in_parts(
        self,
        text: str | Path | BinaryIO,
        lang: str | None = None,
        *,
        to: str | None = None,
        rule: str = RULES[0],
        encoding: str | None = None,
    ) -> Iterator[pl.DataFrame]:
        """`disambiguate`, a few thousand sentences at a time, for a text or a binary stream of any size.

        >>> _ = workspace.induce()
        >>> [part["lemma"].to_list() for part in workspace.disambiguate_in_parts("The bank.")]
        [['bank']]
        """
        from graphkit.induction.disambiguating import disambiguate

        return disambiguate(self._induced(), text, lang, to, rule, encoding)

    def select(
        self,
        sentence: str,
        translation: str,
        word: str | None = None,
        *,
        lang: str | None = None,
        to: str | None = None,
        rule: str = RULES[0],
    ) -> pl.DataFrame:
        """The equivalents of `word` that could fill the `___` in `translation`, the best first.

        >>> _ = workspace.induce()
        >>> workspace.select("The bank of the river.", "La ___ du fleuve.", "bank")["translation"][0]
        'rive'
        """
        from graphkit.induction.selecting import select

        return select(self._induced(), sentence, translation, word, lang, to, rule)
