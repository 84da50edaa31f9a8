"""Ask about links, words, synsets and the graph."""

from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from graphkit import graph, lookup
from graphkit.api.opened import Opened
from graphkit.base.progress import note
from graphkit.errors import InputError
from graphkit.graph.queries import BEYOND_CORPORA

if TYPE_CHECKING:
    import networkx as nx
    import polars as pl


class Asking(Opened):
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
        if self.session.state().is_partial and lookup.lacks(store, state.inventory, word):
            store = self.session.whole_graph()
        return lookup.describe(
            store, state.inventory, lexicons, word, lang, state.tags_are_current, givens, links
        )

    def subsumer(self, first: str, second: str, pos: str | None = None) -> list[dict[str, Any]]:
        """The most informative subsumers of two English words, with the paths to each.

        >>> workspace.subsumer("bank", "shore")[0]["first_path"]
        ['bank.n.01', 'slope.n.01', 'geological_formation.n.01']
        """
        self._repair()
        return lookup.subsumers(*self.session.wordnet_graph(), first, second, pos)

    def group(self, *words: str, pos: str = "n") -> pl.DataFrame:
        """Resnik's confidence for each sense of a group of English words.

        >>> workspace.group("bank", "shore")["word", "sense", "confidence"].row(0)
        ('bank', 1, 1.0)
        """
        self._repair()
        return lookup.group(*self.session.wordnet_graph(), words, pos)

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
        store = self.session.whole_graph() if query in BEYOND_CORPORA else self.session.settle_graph()
        if query in graph.saved_queries() and parameters and parameters.get("lang"):
            from graphkit.languages.tags import languages_named

            languages_named(str(parameters["lang"]), [state.inventory.lang, *state.languages])
        if query == "missing_core" and parameters and parameters.get("lang"):
            from graphkit.workspace.status import missing_core

            parameters = {"core": missing_core(state, str(parameters["lang"]))} | parameters
        if len(query.split()) == 1:
            return graph.run_saved(store, query, [state.inventory.lang, *state.languages], **parameters or {})
        with self.session.changing() if write else nullcontext():
            found = store.query(query, parameters, write=write)
        if not (found or write) and self.session.state().is_partial:
            note("The server has only what the corpora need of the wordnet. `--graph whole` loads the rest.")
        return found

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
