"""What a workspace holds. `workspace.json` names the stages of its last complete state, and nothing else does."""

import json
import uuid
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from graphkit.errors import InputError, WorkspaceError
from graphkit.inventory import Inventory, open_inventory
from graphkit.senses import METHODS, TARGET_SET_METHODS, VOTES
from graphkit.storage import atomic, shard_path, stage
from graphkit.words import base_language

FORMAT = 1
REVISION = 1  # of the stages' code and models. Raise it when their results change, so that none is reused.
MANIFEST = "workspace.json"


@dataclass
class Side:
    """One language of a corpus. `text`, `tokens` and `alignment` name stages."""

    name: str
    lang: str
    path: str
    text: str
    sentences: int
    empty: int
    shards: int
    tokenized: bool = False
    lemmas: bool = True
    tokens: str = ""
    size: int = 0  # in tokens
    alignment: str = ""
    given_alignment: bool = False

    @property
    def key(self) -> str:
        """`news.es`: unique in the workspace, and the stem of the side's output files."""
        return f"{self.name}.{self.lang}"


@dataclass
class Corpus:
    name: str
    target: Side
    translations: list[Side]
    multiwords: bool = False
    skipped: str = ""  # the stage that lists what the readers left out
    reasons: dict[str, int] = field(default_factory=dict)  # and how many for each reason

    @property
    def sides(self) -> list[Side]:
        return [self.target, *self.translations]


@dataclass
class Settings:
    """How the corpus was last tagged."""

    method: str = "fused"
    vote: str | None = None
    min_confidence: float = 0.0
    min_ic: float = 0.0
    semcor: bool = True

    def check(self) -> None:
        if self.method not in METHODS:
            raise InputError(f"There is no method {self.method!r}. Choose from: {', '.join(METHODS)}.")
        if self.vote not in (None, *VOTES):
            raise InputError(f"The vote is {' or '.join(VOTES)}, not {self.vote!r}.")
        if self.vote and self.method not in TARGET_SET_METHODS:
            raise InputError(f"Only {', '.join(TARGET_SET_METHODS)} can vote. Choose one with --method.")
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"--min-confidence lies between 0 and 1, so it cannot be {self.min_confidence}.")


@dataclass
class State:
    root: Path
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    neo4j: str | None = None
    database: str | None = None
    corpora: list[Corpus] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    # Stages by role: inventory, aligner:LANG, lexicon:LANG, known:LANG, tags, candidates, links, clusters...
    stages: dict[str, str] = field(default_factory=dict)
    tagged: list[str] = field(default_factory=list)  # the lexicons that the tags were made from
    outputs: list[str] = field(default_factory=list)  # the files that `export` has written in out/
    exported: str = ""  # the links stage that they were last written from
    about: dict[str, dict[str, str]] = field(default_factory=dict)  # each exported wordnet's title and so on

    @property
    def folder(self) -> Path:
        return self.root / "stages"

    @property
    def inventory(self) -> Inventory:
        return open_inventory(self.stage("inventory"))

    @property
    def languages(self) -> list[str]:
        return sorted({side.lang for _, side in self.translations()})

    @property
    def lexicons(self) -> list[str]:
        return [self.stages[f"lexicon:{lang}"] for lang in self.languages]

    @property
    def tags_are_current(self) -> bool:
        return "tags" in self.stages and self.tagged == self.lexicons

    def stage(self, role: str) -> Path:
        return self.folder / self.stages[role]

    def build(self, role: str, inputs: object, fill: Callable[[Path], object]) -> Path:
        """Give `role` the stage for these inputs, which `fill` writes unless it is there already."""
        folder = stage(self.folder, role.partition(":")[0], (REVISION, role, inputs), fill)
        self.stages[role] = folder.name
        return folder

    def translations(self, lang: str | None = None) -> list[tuple[Corpus, Side]]:
        return [(c, side) for c in self.corpora for side in c.translations if lang in (None, side.lang)]

    def language(self, name: str | None) -> str:
        """The translation's language that the user means."""
        from graphkit.corpus.languages import language_tag

        wanted = name and language_tag(name)
        close = [lang for lang in self.languages if wanted in (None, lang, base_language(lang))]
        if wanted in close or len(close) == 1:
            return wanted if wanted in close else close[0]
        cause = f"Nothing is loaded in {name}" if name and not close else "There are several languages"
        raise InputError(f"{cause}. Choose one with --lang: {', '.join(self.languages)}.")

    def sides(self, corpus: str | None, lang: str | None) -> list[tuple[Corpus, Side]]:
        """The sides that the user means. A translation may be named in place of its corpus."""
        from graphkit.corpus.languages import language_tag

        if not lang or language_tag(lang) != self.inventory.lang:
            lang = self.language(lang)
        sides = [(c, side) for c in self.corpora for side in c.sides if side.lang == language_tag(lang)]
        if found := [(c, s) for c, s in sides if corpus in (None, s.name)] or [
            (c, s) for c, s in sides if c.name == corpus
        ]:
            return found
        raise InputError(
            f"No corpus in {lang} is named {corpus!r}. There are: {', '.join(s.name for _, s in sides)}."
        )

    def shards(self, side: Side, table: str) -> list[Path]:
        """A side's files of one table: sentences, notes, tokens, alignment, pairs or tags."""
        own = {"sentences": side.text, "notes": side.text, "tokens": side.tokens, "alignment": side.alignment}
        if table in own:
            folder = self.folder / own[table]
        else:
            folder = self.stage(f"lexicon:{side.lang}" if table == "pairs" else "tags") / side.key
        return [shard_path(folder, table, number) for number in range(side.shards)]

    def stages_in_use(self) -> set[str]:
        sides = [side for corpus in self.corpora for side in corpus.sides]
        own = (name for side in sides for name in (side.text, side.tokens, side.alignment))
        return {*self.stages.values(), *own, *(corpus.skipped for corpus in self.corpora)} - {""}


def read_state(root: Path) -> State:
    """The last complete state, or an empty one."""
    path = root / MANIFEST
    if not path.exists():
        return State(root)
    try:
        saved = json.loads(path.read_text("utf-8"))
        if (version := saved.pop("format")) > FORMAT:
            raise WorkspaceError(
                f"{root} has workspace format {version}, and this graphkit reads up to format {FORMAT}. "
                "Upgrade graphkit."
            )
        corpora = [
            Corpus(
                **c | {"target": Side(**c["target"]), "translations": [Side(**s) for s in c["translations"]]}
            )
            for c in saved["corpora"]
        ]
        return State(root, **saved | {"corpora": corpora, "settings": Settings(**saved["settings"])})
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise WorkspaceError(
            f"{path} is damaged, or is not graphkit's ({error}). Move it away and load the corpora again, "
            "or choose another folder with -w. Review decisions are kept apart from it."
        ) from error


def write_state(state: State) -> None:
    saved = {"format": FORMAT, **asdict(state)}
    del saved["root"]
    with atomic(state.root / MANIFEST) as scratch:
        scratch.write_text(json.dumps(saved, indent=1) + "\n", "utf-8")
