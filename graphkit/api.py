"""The Python API, on which the commands are built. Each method imports what it needs, to keep start-up quick.

The examples have `workspace`, in which the example corpus is loaded and tagged.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self

from graphkit import graph, lookup
from graphkit.base.choices import (
    DECISIONS,
    DEFAULT_QUALITY,
    LABELS,
    MIN_COUNT,
    QUALITIES,
    RULES,
    WORDLISTS,
    Settings,
    check_choice,
    chosen_formats,
)
from graphkit.base.parallel import meanwhile
from graphkit.base.progress import note
from graphkit.errors import InputError
from graphkit.workspace.session import Session
from graphkit.workspace.state import State

if TYPE_CHECKING:
    import networkx as nx
    import polars as pl

    from graphkit.induction.senses import Induced
    from graphkit.review.log import Decision as Decision
    from graphkit.review.results import Results
    from graphkit.review.reviewing import Review
    from graphkit.review.synsets import Synset as Synset

type File = Path | str
type Files = File | Sequence[File] | None
type Scores = dict[str, float]


class Workspace:
    """A folder of corpora, with their graph, tags and links. It is made by the first `load` or `run`.

    `neo4j` moves the graph to that server, and is remembered. `scheduler` is the address of a Dask cluster.
    `discard_additions` lets a change drop nodes that carry what a user added in Cypher. `models` is a folder
    that has what graphkit would otherwise download.

    >>> with Workspace("shore") as new:
    ...     [file.name for file in new.run("examples/shore.en", "examples/shore.fr", formats="lmf")]
    ['fr.wn.xml']
    """

    def __init__(
        self,
        path: File = "workspace",
        *,
        neo4j: str | None = None,
        database: str | None = None,
        scheduler: str | None = None,
        discard_additions: bool = False,
        models: File | None = None,
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        models = models or os.environ.get("GRAPHKIT_MODELS")
        self._models = _paths(models)[0] if models else None
        self.session = Session(self.path, neo4j, database, scheduler, discard_additions, self._models)
        if self._models:
            from graphkit.workspace.downloads import take_archives

            take_archives(self._models)

    def run(self, *files: File, formats: str | Sequence[str] | None = (), **options: Any) -> list[Path]:
        """`load`, `tag` and `export`, as one change. It takes their options, and `title`, `license` and `email`.

        >>> workspace.run("examples/shore.en", "examples/shore.fr", method="pairsim-all", formats="tsv")[0].name
        'fr.links.tsv'
        """
        from graphkit.models.vectors import vector_files
        from graphkit.workspace.downloads import ready_encoders

        names = {field.name for field in fields(Settings)} & options.keys()
        settings, known = {name: options.pop(name) for name in names}, options.pop("known", None)
        about = {name: options.pop(name, None) for name in ("title", "license", "email")}
        # What can go wrong later is better met before the long work.
        formats = chosen_formats(formats)
        self.check_writable()
        chosen, state = Settings(**settings), self.session.state()
        quality = self._quality(options.get("quality"))
        if chosen.encoders and not options.get("wordnet") and not state.corpora:
            ready_encoders(quality, self._models)
        if chosen.method == "fused":
            vector_files()
        with self.session.changing():
            self.load(*files, **options)
            self.tag(known=known, **settings)
            self.describe_wordnet(**about)
            return self.export(formats)

    def load(
        self,
        *files: File,
        name: str | None = None,
        documents: bool = False,
        lang: str | Sequence[str] | None = (),
        encoding: str | None = None,
        alignments: Sequence[File] | None = (),
        tokenized: bool = False,
        multiwords: bool = False,
        source_unit: str = "lemma",
        replace: bool = False,
        wordnet: File | None = None,
        lemmas: Files = None,
        dictionary: Files = None,
        profile: Files = None,
        quality: str | None = None,
    ) -> str:
        """Read one corpus, align it and add it to the graph. Returns its name.

        With `documents`, the files are two whole documents or two folders, whose sentences are paired first.
        If it replaces text that was tagged, it tags again, since the old links quote that text.
        `lemmas`, `dictionary` and `profile` are remembered until others for their language, or `[]`, are given.
        So is `quality`: fast, standard or best.

        >>> workspace.load("examples/shore.en", "examples/shore.fr", name="again")
        'again'
        """
        from graphkit.workspace import carrying, loading, pipeline
        from graphkit.workspace.quality import use_quality

        reading = name, _langs(lang), encoding, _paths(alignments)
        wordlists = _wordlists(lemmas, dictionary, profile)
        options = loading.Loading(*reading, tokenized, multiwords, source_unit, replace, documents, wordlists)
        alone = not self.session.is_changing  # `run` tags next, with options of its own
        quality = self._quality(quality)
        with self.session.changing() as state:
            use_quality(state, quality)
            loading.choose_inventory(state, _paths(wordnet)[0] if wordnet else None)
            texts, tagged = state.texts, state.stages.keys() & {"tags", "candidates", "links"}
            name = loading.load(state, _paths(files), options).name
            if texts - state.texts:
                carrying.forget_words(state)
            if alone and tagged and texts - state.texts:
                pipeline.tag(state, self.session.interim_graph)
        return name

    def unload(self, name: str | None = None) -> None:
        """Take a corpus out, or all of them, with everything that was learned from it. Decisions stay.

        >>> workspace.unload("shore")
        >>> workspace.status()["sides"]
        []
        """
        from graphkit.workspace import loading, outbox, pipeline

        if "inventory" not in self.session.state().stages:
            self.session.loaded()
        with self.session.changing() as state:
            tagged = "tags" in state.stages
            loading.unload(state, name)
            if tagged and state.corpora:
                pipeline.tag(state, self.session.interim_graph)
        if not state.corpora:
            self.session.store(state).release(self.session.discard_additions)
        outbox.note_kept(state)

    def tag(
        self,
        method: str = "fused",
        *,
        vote: str | None = None,
        min_confidence: float = 0.0,
        known: Sequence[File] | None = None,
        min_ic: float = 0.0,
        semcor: bool = True,
        lemmas: Files = None,
        dictionary: Files = None,
        profile: Files = None,
        quality: str | None = None,
    ) -> None:
        """Tag everything that is loaded, project the tags and write the links.

        `known` wordnets are remembered until others, or `[]`, are given. `semcor=False` leaves out all that was
        fitted on SemCor, the encoders too. `lemmas`, `dictionary`, `profile` and `quality` are as for `load`.

        >>> workspace.tag("classim")
        >>> workspace.links()["method"][0]
        'classim'
        """
        from graphkit.workspace import pipeline
        from graphkit.workspace.quality import use_quality

        settings = Settings(method, vote, float(min_confidence), float(min_ic), semcor)
        with self._changing() as state:
            state.settings = settings
            if use_quality(state, self._quality(quality)):
                pipeline.rebuild(state)
            if wordlists := _wordlists(lemmas, dictionary, profile):
                pipeline.use_wordlists(state, wordlists)
            if known is not None:
                pipeline.use_known(state, _paths(known))
            pipeline.tag(state, self.session.interim_graph)

    def describe_wordnet(
        self,
        lang: str | None = None,
        *,
        title: str | None = None,
        license: str | None = None,
        email: str | None = None,
        url: str | None = None,
        id: str | None = None,
        version: str | None = None,
        examples: bool | None = None,
    ) -> None:
        """Set what the exported wordnet of `lang`, or of every language, says of itself. It is remembered.

        >>> workspace.describe_wordnet("fr", title="Les rives", license="CC0")
        """
        from graphkit.workspace.outputs import describe

        names = {"title": title, "id": id, "version": version, "url": url}
        self.check_writable()
        self._upgraded()
        with self._changing() as state:
            describe(state, lang, {**names, "license": license, "email": email, "examples": examples})

    @contextmanager
    def review(
        self, lang: str | None = None, *, reviewer: str = "", settle: bool = False
    ) -> Iterator[Review]:
        """Make decisions. Each is saved at once, and they reach the links and the graph when the block ends.

        `reviewer` names who decides. With `settle`, these decisions overrule everyone's earlier ones.
        In a read-only workspace it gives the links and writes sheets, but cannot save a decision.

        >>> with workspace.review() as review:
        ...     review.accept("berge", "bank.n.01")
        >>> workspace.links().filter(lemma="berge")["publish"].item()
        True
        """
        from graphkit.review.reviewing import Review

        self._update_links()
        try:
            yield Review(self.path / DECISIONS, self._results(), lang, reviewer=reviewer, settle=settle)
        finally:
            self._update_links()

    def write_batch(self, path: File, links: pl.DataFrame, review: Review) -> None:
        """Write some of a review's `links()`, or its `audit()`, as a page that needs no server and no network.

        >>> with workspace.review(reviewer="Aminata") as review:
        ...     workspace.write_batch("aminata.html", review.links(share="1/3"), review)
        """
        from graphkit.page.assembling import write_batch

        write_batch(review, links, _paths(path)[0])

    @contextmanager
    def explore(self, *, reviewer: str = "", settle: bool = False, port: int | None = None) -> Iterator[str]:
        """Serve the page on loopback while the block runs. Gives its address, which has a secret in it.

        Each decision is saved at once, and they reach the links and the graph when the block ends.

        >>> with workspace.explore() as address:
        ...     address.startswith("http://127.0.0.1:")
        True
        """
        from graphkit.page.serving import serving
        from graphkit.workspace.exploring import explorer

        self.check_writable()
        self._linked()
        self.close()  # so that other commands can have the graph meanwhile
        with serving(explorer(self.session, reviewer, settle), port) as address:
            yield address
        self._linked()

    def translate_labels(self, lang: str, start: str = "en") -> Path:
        """Write the page's wording in the language `start` to a file, to be translated into `lang`.

        >>> workspace.translate_labels("Wolof", "fr").name
        'wo.toml'
        """
        from graphkit.page.labels import start_translation

        self.session.loaded()
        self.check_writable()
        return start_translation(self.path / LABELS, lang, start)

    def export(
        self,
        formats: str | Sequence[str] | None = (),
        *,
        precision: float | None = None,
        accepted_only: bool = False,
        lang: str | None = None,
    ) -> list[Path]:
        """Write the results into `out/`, tagging first if the corpora have changed. Returns the files.

        For this export, `precision` publishes from the lowest confidence at which an audit estimates that much,
        and `accepted_only` publishes only what a person accepted. With `lang`, that holds for it alone.

        >>> [file.name for file in workspace.export(["lmf", "tab"])]
        ['fr.wn.xml', 'fr.tab']
        """
        from graphkit.workspace.outputs import check_publishing, export, prepare

        formats = chosen_formats(formats)
        check_publishing(precision, accepted_only)
        with self._changing() as state:
            self._update_links()
            prepare(state, formats, precision, accepted_only, lang)
            with meanwhile(lambda: self.session.commit(state)) as committed:
                return export(state, formats, ready=committed)

    def sync(self) -> None:
        """Move the graph to the store that the workspace was opened with, or repair it where it is.

        >>> workspace.sync()
        """
        with self._changing():
            self._upgraded()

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

        reading = _paths(files), _langs(lang), encoding, tokenized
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
        langs = languages_of(paths := _paths([first, second]), _langs(lang), needed=False)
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
        langs = languages_of(_paths([first, second]), _langs(options.get("lang")), needed=format == "tmx")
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

    def models(
        self, quality: str | None = None, *, fetch: bool = False, copy: File | None = None
    ) -> list[dict[str, Any]]:
        """All that a quality downloads, or that any does. `fetch` gets it now, and `copy` puts it in that folder.

        >>> [(one["name"], one["licence"]) for one in workspace.models("standard")][-1]
        ('all-MiniLM-L6-v2', 'Apache-2.0')
        """
        from graphkit.workspace import downloads

        check_choice("quality", level := quality or DEFAULT_QUALITY, QUALITIES)
        if fetch:
            downloads.fetch_all(level, self._models)
        if copy:
            downloads.copy_all(level, self._models, _paths(copy)[0])
        return downloads.listed([level] if quality or fetch or copy else QUALITIES)

    def induce(self, *, min_count: int = MIN_COUNT, disjoint: bool = False) -> pl.DataFrame:
        """Cluster each word's translations into senses, and write `out/LANG.clusters.tsv`.

        Returns, for each direction, what each filter removed. Later loads keep the senses up to date.

        >>> workspace.induce()["from", "to"].rows()
        [('en', 'fr'), ('fr', 'en')]
        """
        from graphkit.workspace import outputs, pipeline

        with self._changing() as state:
            state.induction = {"min_count": min_count, "disjoint": disjoint}
            pipeline.induce(self._upgraded())
            self.session.commit(state)
            outputs.export(state, ["clusters"])
        return state.stage("clusters").read("filters")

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

    def links(self, lang: str | None = None) -> pl.DataFrame:
        """Every candidate link, the most confident first.

        >>> workspace.links("fr").filter(lemma="usine")["synset", "publish"].row(0)
        ('03316406-n', True)
        """
        from graphkit.languages.tags import choose_language
        from graphkit.links.table import as_shown

        if "links" not in (state := self._stored()).stages:
            raise InputError(f"{self.path} has no links yet. Run `graphkit tag` first.")
        links = as_shown(state.stage("links").read("links"), state.inventory.lang)
        return links.filter(lang=choose_language(lang, state.languages)) if lang else links

    def list_links(
        self, lang: str | None = None, *, sort: str | None = None, reverse: bool = False, **filters: Any
    ) -> pl.DataFrame:
        """The links that pass the filters, each with its `status` and whether it is a `core` concept.

        `status`, `pos` and `lexname` take one value or several. The others are `core`, `min_confidence`,
        `max_confidence` and `share`.

        >>> workspace.list_links(status="published", pos="n", sort="count")["lemma", "status"].row(0)
        ('banque', 'automatic')
        """
        from graphkit.links.listing import listed

        inventory = self._linked().inventory
        return listed(self.links(lang), inventory, sort or "confidence", reverse, **filters)

    def examples(self, word: str, lang: str | None = None, *, synset: str | None = None) -> pl.DataFrame:
        """Every occurrence that the word's links count, beside its translation, with where each word starts.

        A word of a translation is meant before one of the wordnet that is spelled alike, unless `lang` says so.

        >>> workspace.examples("rive", synset="bank.n.01")["english_word"][0]
        'bank'
        """
        from graphkit.occurrences import occurrences_of

        return occurrences_of(
            self._results(tagged=True), [entry["word"] for entry in self.lookup(word)], lang, synset
        )

    def lookup_synset(self, synset: str, lang: str | None = None) -> dict[str, Any] | None:
        """The synset with this id, ILI or name, and each language's links to it. None if there is none.

        >>> workspace.lookup_synset("bank.n.01")["links"][0]["lemma"]
        'rive'
        """
        from graphkit.concepts import describe_synset
        from graphkit.languages.tags import languages_named

        results = self._results()
        languages = languages_named(lang, results.languages) if lang else results.languages
        return describe_synset(results, synset, languages)

    def lookup(self, word: str, lang: str | None = None) -> list[dict[str, Any]]:
        """For each word of any language that is spelled so: its translations, senses or links, and clusters.

        A translation's word that has no link says why, under `unlinked`. One that you have respelled gives the new
        word, with the old lemma as `corrected_from`. `alike` has the words that differ only by their marks.

        >>> [entry["word"] for entry in workspace.lookup("Rives")]
        ['fr:rive:n', 'en:rive:v']
        """
        state = self._stored()
        lexicons = {code: state.stage(f"lexicon:{code}") for code in state.languages}
        givens = {code: stage for code in state.languages if (stage := state.optional(f"given:{code}"))}
        store, links = self.session.settle_graph(), state.optional("links")
        return lookup.describe(
            store, state.inventory, lexicons, word, lang, state.tags_are_current, givens, links
        )

    def subsumer(self, first: str, second: str, pos: str | None = None) -> list[dict[str, Any]]:
        """The most informative subsumers of two English words, with the paths to each.

        >>> workspace.subsumer("bank", "shore")[0]["first_path"]
        ['bank.n.01', 'slope.n.01', 'geological_formation.n.01']
        """
        self._repair()
        with self.session.wordnet_graph() as (store, inventory):
            return lookup.subsumers(store, inventory, first, second, pos)

    def group(self, *words: str, pos: str = "n") -> pl.DataFrame:
        """Resnik's confidence for each sense of a group of English words.

        >>> workspace.group("bank", "shore")["word", "sense", "confidence"].row(0)
        ('bank', 1, 1.0)
        """
        self._repair()
        with self.session.wordnet_graph() as (store, inventory):
            return lookup.group(store, inventory, words, pos)

    def rows(
        self, query: str, parameters: dict[str, Any] | None = None, *, write: bool = False
    ) -> list[dict]:
        """Run Cypher, or the saved query of that name. It may change the graph only if `write` is set.

        >>> workspace.rows("MATCH (s:Synset {name: $name}) RETURN s.id AS id", {"name": "shore.n.01"})
        [{'id': '09433442-n'}]
        """
        if write:
            self.check_writable()
        state = self._stored()
        store = self.session.settle_graph()
        if query in graph.saved_queries() and parameters and parameters.get("lang"):
            from graphkit.languages.tags import languages_named

            languages_named(str(parameters["lang"]), [state.inventory.lang, *state.languages])
        if query == "missing_core" and parameters and parameters.get("lang"):
            from graphkit.workspace.status import missing_core

            parameters = {"core": missing_core(state, str(parameters["lang"]))} | parameters
        if len(query.split()) == 1:
            return graph.run_saved(store, query, [state.inventory.lang, *state.languages], **parameters or {})
        with self.session.changing() if write else nullcontext():
            return store.query(query, parameters, write=write)

    def query(
        self, query: str, parameters: dict[str, Any] | None = None, *, write: bool = False
    ) -> pl.DataFrame:
        """`rows` as a Polars data frame.

        >>> workspace.query("target_set", {"word": "rive"})["english"].to_list()
        ['shore', 'bank']
        """
        import polars as pl

        return pl.DataFrame(self.rows(query, parameters, write=write), infer_schema_length=None, strict=False)

    saved_queries = staticmethod(graph.saved_queries)
    cypher = staticmethod(graph.cypher)

    def browser_hint(self, word: str) -> str | None:
        """Where Neo4j Browser is, with the style and a query that draws this source word. None if embedded.

        >>> workspace.browser_hint("fr:rive:n")
        """
        return graph.browser_hint(self.session.store(self.session.loaded()), word)

    def to_networkx(self, lang: str | None = None) -> nx.MultiDiGraph:
        """The source words, their English words and their linked synsets, with the edges between them.

        >>> workspace.to_networkx().has_edge("fr:rive:n", "en:shore:n")
        True
        """
        from graphkit.export.network import to_networkx

        return to_networkx(self._results(), self.links(lang))

    def synset(self, synset: str) -> Any:
        """NLTK's `Synset` for a WordNet 3.0 id.

        >>> workspace.synset("09213565-n")
        Synset('bank.n.01')
        """
        from graphkit.inventory import nltk_synset

        return nltk_synset(synset)

    def evaluate_senses(self, *gold: File, corpus: str | None = None, lang: str | None = None) -> Scores:
        """Score the tags of the English, or of `lang`, against a key, Senseval XML and its key, or SemCor.

        >>> workspace.evaluate_senses(saved("gold.key", "1 5 09213565-n"))["f1"]
        100.0
        """
        from graphkit.evaluation.senses import evaluate_senses

        return evaluate_senses(self._results(tagged=True), _paths(gold), corpus, lang)

    def evaluate_links(self, wordnet: File, lang: str | None = None) -> Scores:
        """Score a language's links against its wordnet.

        >>> workspace.evaluate_links(saved("fr.tab", "09433442-n\\tfra:lemma\\trive"))["precision"]
        100.0
        """
        from graphkit.evaluation.links import evaluate_links

        return evaluate_links(self._results(tagged=True), _paths(wordnet)[0], lang)

    def evaluate_alignment(
        self, gold: File, corpus: str | None = None, lang: str | None = None, *, predicted: File | None = None
    ) -> Scores:
        """Score a translation's alignment, or the file `predicted`, against Pharaoh links for the first sentences.

        >>> workspace.evaluate_alignment(saved("gold.links", "4-7"))["recall"]
        100.0
        """
        from graphkit.evaluation.alignment import evaluate_file, evaluate_side

        if predicted:
            return evaluate_file(*_paths([gold, predicted]))
        return evaluate_side(_paths(gold)[0], self._upgraded().views("tokens", "alignment"), corpus, lang)

    def evaluate_induction(
        self,
        lang: str | None = None,
        *,
        reverse: bool = False,
        pos: str = "n",
        rule: str = RULES[0],
        min_count: int = MIN_COUNT,
    ) -> Scores:
        """Learn senses from nine tenths of each corpus, and score selection and disambiguation on the last.

        >>> english = saved("more.en", "".join(f"the bank {letter}\\n" for letter in "bcdefghjklmnopqrstuvw"))
        >>> _ = workspace.load(english, saved("more.fr", "la banque\\nla berge\\nla rive\\n" * 7))
        >>> workspace.evaluate_induction()["coverage"]
        100.0
        """
        from graphkit.evaluation.induction import evaluate_induction
        from graphkit.languages.tags import choose_language

        state = self._upgraded()
        if not lang and len(state.languages) > 1:
            note(f"Scoring {state.languages[0]}. Choose another language with --lang.")
        lang = choose_language(lang or state.languages[0], state.languages)
        corpora = state.evidence(lang)
        listed = state.stage(f"lexicon:{lang}").read("function_words")
        return evaluate_induction(
            corpora, listed, "source" if reverse else "target", pos, rule, min_count, state.inventory
        )

    def evaluate_translation(
        self, output: File, *references: File, lang: str | None = None, encoding: str | None = None
    ) -> Scores:
        """METEOR with induced clusters as the synonyms, beside exact-match METEOR.

        >>> _ = workspace.induce()
        >>> workspace.evaluate_translation(saved("out.fr", "la rive"), saved("gold.fr", "la rive"))["sentences"]
        1
        """
        from graphkit.evaluation.translation import evaluate_translation

        return evaluate_translation(self._induced(), _paths([output, *references]), lang, encoding)

    def status(self) -> dict[str, Any]:
        """What the workspace holds, and what to do next.

        >>> workspace.status()["next"]
        'graphkit review'
        """
        from graphkit.workspace.status import status

        self._repair()
        if self.session.state().corpora and (self.session.neo4j or self.session.database):
            self.session.settle_graph()
        return status(self.session.state()) | {"workspace": str(self.path)}  # not its shadow

    def check_writable(self) -> None:
        """Raise a `WorkspaceError` if this user may only read the workspace.

        >>> workspace.check_writable()
        """
        self.session.check_writable()

    def close(self) -> None:
        self.session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _quality(self, asked: str | None) -> str:
        check_choice("quality", quality := asked or self.session.state().quality, QUALITIES)
        return quality

    def _linked(self) -> State:
        """The state, with its links up to date. If they are, it takes no lock, so that readers run side by side."""
        state = self.session.loaded()
        if state.outdated or not state.tags_are_current or state.decisions != state.decisions_on_disk():
            self._update_links()
        return self.session.state()

    def _changing(self) -> AbstractContextManager[State]:
        self.session.loaded()
        return self.session.changing()

    def _update_links(self) -> None:
        from graphkit.workspace import pipeline

        self.session.loaded()
        with self.session.deriving() as state:
            pipeline.update_links(state, self.session.interim_graph)

    def _repair(self) -> None:
        if (state := self.session.state()).corpora and state.damaged:
            self._upgraded()

    def _stored(self) -> State:
        """The state, for reading the links or the graph, which any release can do."""
        self._repair()
        if (state := self.session.loaded()).outdated:
            note("Another release of graphkit made these results. `graphkit export` brings them up to date.")
        return state

    def _upgraded(self) -> State:
        """The state, for reading other stages. If they are outdated, they are first made again."""
        if (state := self.session.loaded()).outdated:
            from graphkit.workspace import pipeline

            with self.session.deriving() as state:
                if state.tags_are_current:
                    pipeline.tag(state, self.session.interim_graph)
                else:
                    pipeline.rebuild(state)
        return state

    def _results(self, tagged: bool = False) -> Results:
        from graphkit.workspace.outputs import results_of

        if not (state := self._upgraded()).tags_are_current and tagged:
            raise InputError(f"The corpora in {self.path} are not tagged yet. Run `graphkit tag` first.")
        return results_of(state)

    def _induced(self) -> Induced:
        from graphkit.workspace.outputs import induced_in

        return induced_in(self._upgraded())


def _wordlists(*given: Files) -> dict[str, list[Path]]:
    return {kind: _paths(files) for kind, files in zip(WORDLISTS, given, strict=True) if files is not None}


def _paths(files: Files) -> list[Path]:
    return [Path(file).expanduser() for file in ([files] if isinstance(files, Path | str) else files or ())]


def _langs(langs: str | Sequence[str] | None) -> Sequence[str]:
    return [langs] if isinstance(langs, str) else langs or ()
