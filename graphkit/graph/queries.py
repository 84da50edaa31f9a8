"""The queries in `cypher/`. Each file opens with a description, and a line for each parameter:

// $word (lemma): a word of any language
// $limit (number, default 20): how many rows

A `lemma` is folded as words are, a `number` is parsed, `text` is taken as it is, and a `list` is JSON.
A `language` becomes the pattern of the loaded languages that it means, such as `fr-CA|fr-CH` for French.
A `switch` is true or false. Its query starts `WITH false AS name`, which a user can edit, and has no real
parameter for it: Neo4j Browser knows no defaults, and would refuse the query until that was set.
"""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, NamedTuple

from graphkit.base.choices import parse_value
from graphkit.base.ids import split_word_id
from graphkit.base.stages import CYPHER
from graphkit.errors import InputError
from graphkit.graph.store import Store
from graphkit.languages import fold

PARAMETER = re.compile(r"\$(\w+) \((lemma|language|text|number|list|switch)(?:, default (.+?))?\): (.*)")
KINDS: dict[str, type | UnionType] = {"number": int | float, "list": list, "switch": bool}
STYLE = "browser/style"
# These may read words and synsets that no corpus needs.
BEYOND_CORPORA = {
    "browser/translations",
    "gaps",
    "missing_core",
    "most_informative_subsumers",
    "neighbours",
    "senses",
    "subsumer",
    "synset_words",
}


class Parameter(NamedTuple):
    name: str
    kind: str
    default: Any  # None where the parameter is required
    description: str


class SavedQuery(NamedTuple):
    name: str
    description: str
    parameters: list[Parameter]


@cache
def cypher(name: str) -> str:
    """The text of `cypher/NAME.cypher`. For `browser/style`, the command that installs Neo4j Browser's style."""
    if name == STYLE:
        sheet = (CYPHER / f"{STYLE}.grass").read_text(encoding="utf-8")
        # One line is one paste.
        return ":style " + re.sub(r"(?<=[:;{]) ", "", " ".join(sheet.split())) + "\n"
    if name not in _files():
        raise InputError(f"There is no saved query {name!r}. `graphkit query --list` names them.")
    return _files()[name].read_text(encoding="utf-8")


@cache
def _files() -> dict[str, Path]:
    paths = sorted(CYPHER.glob("*.cypher")) + sorted(CYPHER.glob("browser/*.cypher"))
    return {path.relative_to(CYPHER).with_suffix("").as_posix(): path for path in paths}


def saved_queries() -> dict[str, SavedQuery]:
    """Every query by its name, those for Neo4j Browser (`browser/NAME`) included."""
    return {name: _describe(name) for name in _files()}


def run_saved(store: Store, name: str, languages: Sequence[str] = (), /, **given: Any) -> list[dict]:
    """Run a saved query, with its defaults filled in and its words folded.

    Given the workspace's `languages`, the wordnet's first, it takes a language as a user may name it.
    Otherwise it goes by the exact tag.
    """
    saved = _describe(name)
    for key, kind, *_ in saved.parameters:
        if languages and kind == "language" and given.get(key):
            from graphkit.languages.tags import language_tag, meant_by

            tag = language_tag(str(given[key]))
            given[key] = "|".join(meant_by(tag, languages) or [tag])
    parameters = _bind(saved, given, (given.get("lang") or "").partition("|")[0])
    rows = _run(store, saved, parameters)
    # Where no language is named, a capital I may be Turkish.
    if not rows and not given.get("lang") and (turkish := _bind(saved, given, "tr")) != parameters:
        rows = _run(store, saved, turkish)
    if languages and languages[0] != "en":
        return [{"target" if key == "english" else key: cell for key, cell in row.items()} for row in rows]
    return rows


def browser_hint(store: Store, word: str) -> str | None:
    """Where to see the source word with this id in Neo4j Browser, and the style and query to paste there."""
    if not (address := store.browser()):
        return None
    lang, lemma, _ = split_word_id(word)
    query = " ".join(
        line.strip() for line in cypher("browser/word").splitlines() if not line.startswith("//")
    )
    literals = {"word": lemma, "lang": lang}
    # A JSON string is a Cypher string.
    query = re.sub(r"\$(\w+)", lambda found: json.dumps(literals[found[1]], ensure_ascii=False), query)
    # The style comes first, since Browser does not lay a picture out again for larger nodes.
    return (
        "Before your first picture, paste this line into Neo4j Browser to install graphkit's style:\n"
        f"{cypher(STYLE)}\nOpen Neo4j Browser at {address} and paste:\n{query}"
    )


def subsumer_paths(store: Store, first: str, second: str) -> list[dict]:
    """The most informative subsumers of two English word ids: `id`, `name`, `gloss` and `ic`.

    `first_path` and `second_path` name the synsets from a sense of each word up to the subsumer.
    """
    (_, one, pos), (_, two, other_pos) = split_word_id(first), split_word_id(second)
    rows = (
        store.query(cypher("subsumer"), {"first": one, "second": two, "pos": pos}) if pos == other_pos else []
    )
    found: dict[str, dict] = {}
    for row in sorted(rows, key=lambda row: (row["id"], row["path"])):
        subsumer = found.setdefault(row["id"], {key: row[key] for key in ("id", "name", "gloss", "ic")})
        for side, lemma in (("first_path", one), ("second_path", two)):
            if row["word"] == lemma:
                subsumer.setdefault(side, row["path"])
    return list(found.values())


def _run(store: Store, query: SavedQuery, bound: dict[str, Any]) -> list[dict]:
    text, parameters = cypher(query.name), dict(bound)
    for name, kind, *_ in query.parameters:
        if kind == "switch" and parameters.pop(name):
            text = text.replace(f"WITH false AS {name}", f"WITH true AS {name}")
    return store.query(text, parameters)


def _describe(name: str) -> SavedQuery:
    description, parameters = [], []
    for line in cypher(name).splitlines():
        if not line.startswith("//"):
            break
        if found := PARAMETER.fullmatch(line := line.removeprefix("//").strip()):
            parameters.append(Parameter(found[1], found[2], found[3] and json.loads(found[3]), found[4]))
        else:
            description.append(line)
    return SavedQuery(name, " ".join(description).strip(), parameters)


def _bind(query: SavedQuery, given: dict[str, Any], lang: str) -> dict[str, Any]:
    names = [parameter.name for parameter in query.parameters]
    if unknown := sorted(given.keys() - set(names)):
        raise InputError(f"{query.name} has no parameter {unknown[0]!r}. It takes: {', '.join(names)}.")
    bound = {}
    for name, kind, default, description in query.parameters:
        value = given.get(name, default)
        if value is None:
            raise InputError(f"{query.name} needs -p {name}=VALUE: {description}.")
        if kind == "lemma":
            value = fold(str(value), lang)
        elif kind in KINDS:
            value = parse_value(value) if isinstance(value, str) else value
            if not isinstance(value, KINDS[kind]):
                raise InputError(f"The parameter {name} of {query.name} is a {kind}, which {value!r} is not.")
        bound[name] = value
    return bound
