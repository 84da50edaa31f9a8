"""The Python API, on which the commands are built. Each method imports what it needs, to keep start-up quick."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from graphkit import lookup
from graphkit.errors import InputError
from graphkit.graph import run_saved, saved_queries
from graphkit.induction import MIN_COUNT, RULES
from graphkit.parallel import meanwhile
from graphkit.workspace.session import Session
from graphkit.workspace.state import Settings, State

if TYPE_CHECKING:
    import networkx as nx
    import polars as pl

    from graphkit.review.reviewing import Review

type File = Path | str


class Workspace:
    """A folder of corpora, with their graph, tags and links. It is made by the first `load`.

    `neo4j` moves the graph to that server, and is remembered. `scheduler` is the address of a Dask cluster.
    `discard_additions` lets a change drop nodes that carry what a user added in Cypher.
    """

    def __init__(
        self,
        path: File = "workspace",
        *,
        neo4j: str | None = None,
        database: str | None = None,
        scheduler: str | None = None,
        discard_additions: bool = False,
    ) -> None:
        self.path = Path(path).expanduser().absolute()
        self.session = Session(self.path, neo4j, database, scheduler, discard_additions)

    def load(
        self,
        *files: File,
        name: str | None = None,
        lang: str | Sequence[str] = (),
        encoding: str | None = None,
        alignments: Sequence[File] = (),
        tokenized: bool = False,
        multiwords: bool = False,
        source_unit: str = "lemma",
        replace: bool = False,
        wordnet: File | None = None,
    ) -> str:
        """Read one corpus, align it and add it to the graph. Returns its name."""
        from graphkit.workspace import loading

        langs = [lang] if isinstance(lang, str) else lang
        options = loading.Loading(
            name, langs, encoding, _paths(alignments), tokenized, multiwords, source_unit, replace
        )
        with self.session.changing() as state:
            loading.use_inventory(state, Path(wordnet).expanduser() if wordnet else None)
            corpus = loading.load(state, _paths(files), options)
            if "clusters" in state.stages:
                from graphkit.workspace.inducing import induce_again

                induce_again(state)
            return corpus.name

    def unload(self, name: str | None = None) -> None:
        """Take a corpus out, or all of them, with everything that was learned from it. Decisions stay."""
        from graphkit.workspace import loading

        if "inventory" not in self.session.state().stages:
            self.session.loaded()
        with self.session.changing() as state:
            tagged = "tags" in state.stages
            loading.unload(state, name)
            if tagged and state.corpora:
                self._tag(state)
            stale, state.outputs, state.exported = state.outputs, [], ""
        for file in stale:  # they quote the corpus that is gone
            (self.path / "out" / file).unlink(missing_ok=True)
        if not state.corpora:
            self.session.store(state).clear(discard_additions=self.session.discard_additions)

    def tag(
        self,
        method: str = "fused",
        *,
        vote: str | None = None,
        min_confidence: float = 0.0,
        known: Sequence[File] | None = None,
        min_ic: float = 0.0,
        semcor: bool = True,
    ) -> None:
        """Tag everything that is loaded, project the tags and write the links.

        `known` wordnets are remembered until others, or `[]`, are given. `semcor=False` leaves out the context
        model that was fitted on SemCor.
        """
        from graphkit.workspace import tagging

        settings = Settings(method, vote, float(min_confidence), float(min_ic), semcor)
        settings.check()
        self.session.loaded()
        with self.session.changing() as state:
            state.settings = settings
            if known is not None:
                tagging.use_known(state, _paths(known))
            self._tag(state)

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
        """Set what the exported wordnet of `lang`, or of every language, says of itself. It is remembered."""
        from graphkit.export.about import remember

        self.session.loaded()
        names = {"title": title, "id": id, "version": version, "url": url}
        with self.session.changing() as state:
            remember(state, lang, {**names, "license": license, "email": email, "examples": examples})

    @contextmanager
    def review(self, lang: str | None = None) -> Iterator[Review]:
        """Make decisions. Each is saved at once, and they reach the links and the graph when the block ends."""
        from graphkit.review.reviewing import Review

        self.session.loaded()
        with self.session.changing() as state:
            self._update_links(state)
        try:
            yield Review(state, lang)
        finally:
            with self.session.changing() as state:
                self._update_links(state)

    def _update_links(self, state: State) -> None:
        from graphkit.workspace import tagging

        if not state.tags_are_current:
            self._tag(state)
        tagging.finish_links(state)

    def export(self, formats: str | Sequence[str] = ()) -> list[Path]:
        """Write the results into `out/`, tagging first if the corpora have changed. Returns the files."""
        from graphkit.export import check_formats, export

        formats = [formats] if isinstance(formats, str) else formats
        check_formats(formats)
        self.session.loaded()
        with self.session.changing() as state:
            self._update_links(state)
            with meanwhile(lambda: self.session.commit(state)) as committed:
                files = export(state, formats, ready=committed)
            state.outputs = sorted({*state.outputs, *(file.name for file in files)})
            state.exported = state.stages["links"]
            return files

    def sync(self) -> None:
        """Move the graph to the store that the workspace was opened with, or repair it where it is."""
        self.session.loaded()
        with self.session.changing():
            pass

    def _tag(self, state: State) -> None:
        from graphkit.workspace import tagging

        tagging.tag(state, self.session.graph)

    def induce(self, *, min_count: int = MIN_COUNT, disjoint: bool = False) -> pl.DataFrame:
        """Cluster each word's translations into senses, and write `out/LANG.clusters.tsv`.

        Returns, for each direction, what each filter removed. Later loads keep the senses up to date.
        """
        import polars as pl

        from graphkit.export import export
        from graphkit.workspace import inducing

        self.session.loaded()
        with self.session.changing() as state:
            report = inducing.induce(state, min_count, disjoint)
            self.session.commit(state)
            state.outputs = sorted({*state.outputs, *(file.name for file in export(state, ["clusters"]))})
        return pl.DataFrame(report)

    def disambiguate(
        self,
        text: str | Path,
        lang: str | None = None,
        *,
        to: str | None = None,
        rule: str = RULES[0],
        encoding: str | None = None,
    ) -> pl.DataFrame:
        """The induced sense of each content word of untranslated text. A string is the text; a `Path` names a file."""
        import polars as pl

        from graphkit.induction.disambiguating import disambiguate

        return pl.concat(disambiguate(self.session.loaded(), text, lang, to, rule, encoding))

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
        """The equivalents of `word` that could fill the `___` in `translation`, the best first."""
        from graphkit.induction.selecting import select

        return select(self.session.loaded(), sentence, translation, word, lang, to, rule)

    def evaluate_induction(
        self,
        lang: str | None = None,
        *,
        reverse: bool = False,
        pos: str = "n",
        rule: str = RULES[0],
        min_count: int = MIN_COUNT,
    ) -> dict[str, float]:
        """Learn senses from nine tenths of each corpus, and score selection and disambiguation on the last."""
        from graphkit.evaluation.induction import evaluate_induction

        side = "source" if reverse else "target"
        return evaluate_induction(self.session.loaded(), lang, side, pos, rule, min_count)

    def evaluate_translation(
        self, output: File, *references: File, lang: str | None = None, encoding: str | None = None
    ) -> dict[str, float]:
        """METEOR with induced clusters as the synonyms, beside exact-match METEOR."""
        from graphkit.evaluation.translation import evaluate_translation

        return evaluate_translation(self.session.loaded(), _paths([output, *references]), lang, encoding)

    def links(self, lang: str | None = None) -> pl.DataFrame:
        """Every candidate link, the most confident first."""
        from graphkit.storage import read_table

        state = self.session.loaded()
        if "links" not in state.stages:
            raise InputError(f"{self.path} has no links yet. Run `graphkit tag` first.")
        links = read_table(state.stage("links") / "links.parquet")
        return links.filter(lang=state.language(lang)) if lang else links

    def lookup(self, word: str, lang: str | None = None) -> list[dict[str, Any]]:
        """For each word of any language that is spelled so: its translations, senses or links, and clusters."""
        return lookup.describe(self.session.graph(), self.session.state(), word, lang)

    def subsumer(self, first: str, second: str, pos: str | None = None) -> list[dict[str, Any]]:
        """The most informative subsumers of two English words, with the paths to each."""
        with lookup.any_graph(self.session) as (store, inventory):
            return lookup.subsumers(store, inventory, first, second, pos)

    def group(self, *words: str, pos: str = "n") -> pl.DataFrame:
        """Resnik's confidence for each sense of a group of English words."""
        with lookup.any_graph(self.session) as (store, inventory):
            return lookup.group(store, inventory, words, pos)

    def rows(
        self, query: str, parameters: dict[str, Any] | None = None, *, write: bool = False
    ) -> list[dict]:
        """Run Cypher, or the saved query of that name. It may change the graph only if `write` is set."""
        store = self.session.graph()
        if query in saved_queries() or len(query.split()) == 1:
            return run_saved(store, query, **parameters or {})
        if not write:
            return store.query(query, parameters)
        with self.session.changing():
            return store.query(query, parameters, write=True)

    def query(
        self, query: str, parameters: dict[str, Any] | None = None, *, write: bool = False
    ) -> pl.DataFrame:
        """`rows` as a Polars data frame."""
        import polars as pl

        return pl.DataFrame(self.rows(query, parameters, write=write), infer_schema_length=None, strict=False)

    def to_networkx(self, lang: str | None = None) -> nx.MultiDiGraph:
        """The source words, their English words and their linked synsets, with the edges between them."""
        from graphkit.export.network import to_networkx

        return to_networkx(self.session.loaded(), self.links(lang))

    def synset(self, synset: str) -> Any:
        """NLTK's `Synset` for a WordNet 3.0 id such as `09213565-n`."""
        from graphkit.inventory import nltk_synset

        return nltk_synset(synset)

    def evaluate_senses(
        self, *gold: File, corpus: str | None = None, lang: str | None = None
    ) -> dict[str, float]:
        """Score the tags of the English, or of `lang`, against a key, Senseval XML and its key, or SemCor."""
        from graphkit.evaluation.senses import evaluate_senses

        return evaluate_senses(self._tagged(), _paths(gold), corpus, lang)

    def evaluate_links(self, wordnet: File, lang: str | None = None) -> dict[str, float]:
        """Score a language's links against its wordnet."""
        from graphkit.evaluation.links import evaluate_links

        return evaluate_links(self._tagged(), _paths(wordnet)[0], lang)

    def evaluate_alignment(
        self, gold: File, corpus: str | None = None, lang: str | None = None
    ) -> dict[str, float]:
        """Score a translation's alignment against Pharaoh links for its first sentences."""
        from graphkit.evaluation.alignment import evaluate_side

        state = self.session.loaded()
        if len(sides := state.sides(corpus, lang)) > 1:
            raise InputError(f"Choose one with --corpus: {', '.join(side.name for _, side in sides)}.")
        return evaluate_side(_paths(gold)[0], state, *sides[0])

    def _tagged(self) -> State:
        state = self.session.loaded()
        if not state.tags_are_current:
            raise InputError(f"The corpora in {self.path} are not tagged yet. Run `graphkit tag` first.")
        return state

    def status(self) -> dict[str, Any]:
        """What the workspace holds, and what to do next."""
        from graphkit.workspace.status import status

        return status(self.session.state())

    def close(self) -> None:
        self.session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _paths(files: File | Sequence[File]) -> list[Path]:
    return [Path(file).expanduser() for file in ([files] if isinstance(files, Path | str) else files)]
