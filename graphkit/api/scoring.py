"""Score the results against gold data."""

from typing import TYPE_CHECKING

from graphkit.api.arguments import File, as_paths
from graphkit.api.opened import Opened
from graphkit.base.choices import MIN_COUNT, RULES
from graphkit.base.progress import note

if TYPE_CHECKING:
    pass

type Scores = dict[str, float]


class Scoring(Opened):
    def evaluate_senses(self, *gold: File, corpus: str | None = None, lang: str | None = None) -> Scores:
        """Score the tags of the English, or of `lang`, against a key, Senseval XML and its key, or SemCor.

        >>> workspace.evaluate_senses(saved("gold.key", "1 5 09213565-n"))["f1"]
        100.0
        """
        from graphkit.evaluation.senses import evaluate_senses

        return evaluate_senses(self._results(tagged=True), as_paths(gold), corpus, lang)

    def evaluate_links(self, wordnet: File, lang: str | None = None) -> Scores:
        """Score a language's links against its wordnet.

        >>> workspace.evaluate_links(saved("fr.tab", "09433442-n\\tfra:lemma\\trive"))["precision"]
        100.0
        """
        from graphkit.evaluation.links import evaluate_links

        return evaluate_links(self._results(tagged=True), as_paths(wordnet)[0], lang)

    def evaluate_alignment(
        self, gold: File, corpus: str | None = None, lang: str | None = None, *, predicted: File | None = None
    ) -> Scores:
        """Score a translation's alignment, or the file `predicted`, against Pharaoh links for the first sentences.

        >>> workspace.evaluate_alignment(saved("gold.links", "4-7"))["recall"]
        100.0
        """
        from graphkit.evaluation.alignment import evaluate_file, evaluate_side

        if predicted:
            return evaluate_file(*as_paths([gold, predicted]))
        return evaluate_side(as_paths(gold)[0], self._upgraded().views("tokens", "alignment"), corpus, lang)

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

        return evaluate_translation(self._induced(), as_paths([output, *references]), lang, encoding)
