"""What a workspace holds. `workspace.json` names the stages of its last complete state, and nothing else does."""

import json
import uuid
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from graphkit.base.choices import DECISIONS, DEFAULT_QUALITY, Settings
from graphkit.base.shards import Side, as_evidence
from graphkit.base.stages import Stage, release
from graphkit.base.storage import Tables, atomic, file_digest, is_whole
from graphkit.errors import WorkspaceError
from graphkit.inventory import Inventory, open_inventory
from graphkit.workspace.migrations import FORMAT, migrate

MANIFEST = "workspace.json"


@dataclass
class StoredSide:
    """One language of a corpus. `text`, `tokens`, `screening`, `alignment` and `encoded` name stages."""

    name: str
    lang: str
    path: str
    text: str
    sentences: int
    empty: int
    tokenized: bool = False
    lemmas: bool = True
    tokens: str = ""
    size: int = 0  # in tokens
    alignment: str = ""
    given_alignment: bool = False
    encoding: str | None = None  # if the user named it
    screening: str = ""
    aside: dict[str, int] = field(default_factory=dict)  # how many pairs are no evidence, for each reason
    encoded: str = ""

    @property
    def key(self) -> str:
        """`news.es`: unique in the workspace, and the stem of the side's output files."""
        return f"{self.name}.{self.lang}"

    @property
    def pairs(self) -> int:
        """How many of a translation's sentences are evidence."""
        return self.sentences - self.empty - sum(self.aside.values())


@dataclass
class StoredCorpus:
    name: str
    target: StoredSide
    translations: list[StoredSide]
    multiwords: bool = False
    skipped: str = ""  # the stage that lists what the readers left out
    reasons: dict[str, int] = field(default_factory=dict)  # and how many for each reason

    @property
    def sides(self) -> list[StoredSide]:
        return [self.target, *self.translations]


@dataclass
class State:
    root: Path
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    neo4j: str | None = None
    database: str | None = None
    graph: str = "whole"  # or "part": how much of the inventory a server keeps
    corpora: list[StoredCorpus] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    quality: str = DEFAULT_QUALITY
    # Stages by role. What the user gave: inventory, known, originals, lemmas, dictionary, profile. What follows:
    # given:LANG, aligner:LANG, lexicon:LANG, tags, candidates, links, retags, clusters, matches. And what is
    # remembered: the exported `ids`, and the `former` lemmas.
    stages: dict[str, str] = field(default_factory=dict)
    release: str = ""  # of the graphkit that made the stages
    trained: dict[str, list[str]] = field(default_factory=dict)  # the texts that each aligner learned from
    worded: dict[str, list[str]] = field(default_factory=dict)  # each side's texts when its lexicon was made
    induction: dict[str, Any] | None = None  # the options of `induce`, while there are induced senses
    tagged: list[str] = field(default_factory=list)  # the lexicons that the tags were made from
    # For each file that was written in out/, by its digest, the `outbox.sources` that it was made from.
    outputs: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    modes: dict[str, int] = field(default_factory=dict)  # the permissions that those files last had
    decisions: str = ""  # the digest of the decisions file that the links have taken in
    about: dict[str, dict[str, str]] = field(default_factory=dict)  # each exported wordnet's title and so on
    cutoffs: dict[str, float] = field(
        default_factory=dict
    )  # those that out/ was written with, if not the usual
    own_words: list[str] = field(default_factory=list)  # ids of words that a person added before an upgrade
    models: Path | None = None  # where this command was told to find pretrained models. It is not saved

    @property
    def folder(self) -> Path:
        return self.root / "stages"

    @property
    def is_partial(self) -> bool:
        """Whether the graph lacks the words and synsets that no corpus needs. An embedded one never does."""
        return bool(self.neo4j) and self.graph == "part"

    @property
    def inventory(self) -> Inventory:
        return open_inventory(self.stage("inventory").folder)

    @property
    def languages(self) -> list[str]:
        return sorted({side.lang for _, side in self.translations()})

    @property
    def texts(self) -> set[str]:
        return {side.text for corpus in self.corpora for side in corpus.sides}

    @property
    def lexicons(self) -> list[str]:
        return [self.stages[f"lexicon:{lang}"] for lang in self.languages]

    @property
    def tags_are_current(self) -> bool:
        return "tags" in self.stages and self.tagged == self.lexicons

    @property
    def outdated(self) -> bool:
        """Whether its results must be made again, since another release made them or they are damaged."""
        return bool(self.corpora and self.release != release()) or bool(self.damaged)

    @cached_property
    def damaged(self) -> set[str]:
        return {name for name in self.stages_in_use() if not is_whole(self.folder / name)}

    def decisions_on_disk(self) -> str:
        return file_digest(path) if (path := self.root / DECISIONS).is_file() else ""

    def stage(self, role: str) -> Tables:
        return Tables(self.folder / self.stages[role])

    def optional(self, role: str) -> Tables | None:
        return self.stage(role) if role in self.stages else None

    def in_languages(self, kind: str) -> list[Tables]:
        """The stages `lexicon` or `given` of the languages that have one."""
        return [self.stage(role) for lang in self.languages if (role := f"{kind}:{lang}") in self.stages]

    def build(self, role: str, stage: Stage, /, **inputs: object) -> None:
        self.stages[role] = stage.run(self.folder, **inputs).folder.name

    def translations(self, lang: str | None = None) -> list[tuple[StoredCorpus, StoredSide]]:
        return [(c, side) for c in self.corpora for side in c.translations if lang in (None, side.lang)]

    def view(self, corpus: StoredCorpus, *tables: str, sides: list[StoredSide] | None = None) -> Side:
        """A corpus as algorithms see it: with only these sharded tables, and only these of its translations."""

        def view(side: StoredSide, translations: tuple[Side, ...] = ()) -> Side:
            found = {table: place for table in tables if (place := self._place(side, table))}
            names = corpus.name, side.name, side.lang
            return Side(*names, side.sentences, found, translations, side.empty, side.lemmas)

        return view(corpus.target, tuple(map(view, corpus.translations if sides is None else sides)))

    def views(self, *tables: str, lang: str | None = None) -> list[Side]:
        """Every corpus; or with `lang`, once for each translation into that language."""
        if lang:
            return [self.view(corpus, *tables, sides=[side]) for corpus, side in self.translations(lang)]
        return [self.view(corpus, *tables) for corpus in self.corpora]

    def evidence(self, lang: str) -> list[Side]:
        """The `tokens` and `pairs` of each translation into `lang`, without the pairs that are set aside."""
        return [*map(as_evidence, self.views("tokens", "pairs", "aside", lang=lang))]

    def _place(self, side: StoredSide, table: str) -> Tables | None:
        lexicon, retagged = f"lexicon:{side.lang}", "retags" in self.stages and side.lang in self.languages
        tags = "retags" if retagged else "tags"
        if role := {"pairs": lexicon, "aside": lexicon, "tags": tags, "doubtful": tags}.get(table):
            return self.stage(role) / side.key if role in self.stages else None
        aligned = dict.fromkeys(("alignment", "misfits"), side.alignment)
        stages = {"tokens": side.tokens, "screened": side.screening, "encoded": side.encoded, **aligned}
        name = stages.get(table, side.text)
        return Tables(self.folder / name) if name else None

    def stages_in_use(self) -> set[str]:
        sides = [side for corpus in self.corpora for side in corpus.sides]
        own = (
            name
            for side in sides
            for name in (side.text, side.tokens, side.screening, side.alignment, side.encoded)
        )
        return {*self.stages.values(), *own, *(corpus.skipped for corpus in self.corpora)} - {""}


def read_state(root: Path, models: Path | None = None) -> State:
    """The last complete state, or an empty one."""
    path = root / MANIFEST
    if not path.exists():
        return State(root, models=models)
    try:
        saved = migrate(root, json.loads(path.read_text("utf-8")))
        for corpus in saved["corpora"]:
            corpus.update(
                target=StoredSide(**corpus["target"]),
                translations=[StoredSide(**s) for s in corpus["translations"]],
            )
        saved.update(
            corpora=[StoredCorpus(**corpus) for corpus in saved["corpora"]],
            settings=Settings(**saved["settings"]),
        )
        return State(root, **saved, models=models)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise WorkspaceError(
            f"{path} is damaged, or is not graphkit's ({error}). Move it away and load the corpora again, "
            "or choose another folder with -w. Review decisions are kept apart from it."
        ) from error


def write_state(state: State) -> None:
    saved = {"format": FORMAT, **asdict(state)}
    del saved["root"], saved["models"]
    with atomic(state.root / MANIFEST, durable=True) as scratch:
        scratch.write_text(json.dumps(saved, indent=1) + "\n", "utf-8")
