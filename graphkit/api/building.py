"""Load corpora, tag them and write the results."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkit.api.arguments import File, Files, as_langs, as_paths, as_wordlists
from graphkit.api.opened import Opened
from graphkit.base.choices import (
    DEFAULT_QUALITY,
    MIN_COUNT,
    QUALITIES,
    Settings,
    check_choice,
    chosen_formats,
)
from graphkit.base.parallel import meanwhile

if TYPE_CHECKING:
    import polars as pl


class Building(Opened):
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

        reading = name, as_langs(lang), encoding, as_paths(alignments)
        wordlists = as_wordlists(lemmas, dictionary, profile)
        options = loading.Loading(*reading, tokenized, multiwords, source_unit, replace, documents, wordlists)
        alone = not self.session.is_changing  # `run` tags next, with options of its own
        quality = self._quality(quality)
        with self.session.changing() as state:
            use_quality(state, quality)
            loading.choose_inventory(state, as_paths(wordnet)[0] if wordnet else None)
            texts, tagged = state.texts, state.stages.keys() & {"tags", "candidates", "links"}
            name = loading.load(state, as_paths(files), options).name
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
            if wordlists := as_wordlists(lemmas, dictionary, profile):
                pipeline.use_wordlists(state, wordlists)
            if known is not None:
                pipeline.use_known(state, as_paths(known))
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
            downloads.copy_all(level, self._models, as_paths(copy)[0])
        return downloads.listed([level] if quality or fetch or copy else QUALITIES)

    def status(self) -> dict[str, Any]:
        """What the workspace holds, and what to do next.

        >>> workspace.status()["next"]
        'graphkit review'
        """
        from graphkit.workspace.status import status

        self._repair()
        if self.session.state().corpora and (
            self.session.neo4j or self.session.database or self.session.graph
        ):
            self.session.settle_graph()
        return status(self.session.state()) | {"workspace": str(self.path)}  # not its shadow
