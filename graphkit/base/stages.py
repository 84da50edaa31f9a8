"""Stages: steps whose results are kept, each under a key that covers all that could change them."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphkit.base.storage import Tables, digest, filled_once, remove

if TYPE_CHECKING:
    import polars as pl

    from graphkit.base.schemas import Schema

type Written = Mapping[str, pl.DataFrame]

PACKAGE = Path(__file__).parent.parent
CYPHER = PACKAGE / "cypher" if (PACKAGE / "cypher").is_dir() else PACKAGE.parent / "cypher"
NAME = re.compile(r"[a-z]+-[0-9a-f]{16}")  # of a stage's folder
IMPORT = re.compile(r"^ *from (graphkit[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
DICTIONARIES = ("anyascii", "icu4py", "simplemma")  # libraries whose own data shapes results


@dataclass(frozen=True)
class Stage:
    """`function(out, **inputs)` returns whole tables, and writes sharded ones to `out`."""

    kind: str
    schemas: Mapping[str, Schema] | None
    models: Sequence[Path]
    ignores: Sequence[str]
    function: Callable[..., Written]

    def key(self, inputs: Mapping[str, object]) -> object:
        files = [*self.models, *sorted(source_files(self.function.__module__))]
        return _identity(inputs, self.ignores), repr(self.schemas), [*map(_content, files)], _dictionaries()

    def run(self, parent: Path, /, **inputs: object) -> Tables:
        """The stage's tables for these inputs, made now only if they are not in `parent` yet."""

        def fill(folder: Path) -> None:
            out = Tables(folder, self.schemas)
            for name, table in self.function(out, **inputs).items():
                out.write(name, table)
            remove(out.drafts.folder)

        return Tables(filled_once(parent, self.kind, self.key(inputs), fill))


def stage(
    kind: str,
    schemas: Mapping[str, Schema] | None = None,
    models: Sequence[Path] = (),
    ignores: Sequence[str] = (),
) -> Callable[[Callable[..., Written]], Stage]:
    """Declare a stage: the tables that it writes, and the model files that it reads.

    Its inputs are its function's arguments, and its code is every module that the function's module imports.
    `ignores` names fields of the inputs that cannot change its tables.
    """
    return partial(Stage, kind, schemas, models, ignores)


@cache
def release() -> str:
    """A digest of all of graphkit. While it is unchanged, so is every stage's code."""
    files = {*PACKAGE.rglob("*.py"), *PACKAGE.glob("*/*.toml"), *PACKAGE.glob("models/*.*")}
    return digest(*map(_content, [*sorted(files), *sorted(CYPHER.glob("*.cypher"))]), _dictionaries())


@cache
def source_files(module: str) -> frozenset[Path]:
    """The files of a module and of all that it imports from graphkit, even inside functions."""
    found: set[Path] = set()
    waiting, seen = [module], set()
    while waiting:
        seen.add(name := waiting.pop())
        place = PACKAGE.parent.joinpath(*name.split("."))
        if (path := place / "__init__.py" if place.is_dir() else place.with_suffix(".py")).is_file():
            found |= {path, *place.glob("*.toml")}
            waiting += _imports(path) - seen
    return frozenset(found)


@cache
def _imports(path: Path) -> set[str]:
    """A pattern, since parsing would cost each command a tenth of a second. A name may be a module or not."""
    found = IMPORT.findall(path.read_text("utf-8"))
    modules = {f"{package}.{name}" for package, names in found for name in re.findall(r"\b[a-z]\w*", names)}
    return modules | {package for package, _ in found} - {"graphkit"}  # whose own file only re-exports


@cache
def _content(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


@cache
def _dictionaries() -> list[str]:
    """Their releases, by their folders' names: reading their metadata would slow every look-up."""
    sites = (Path(find_spec(name).origin).parents[1] for name in DICTIONARIES)  # type: ignore[union-attr, arg-type]
    return [
        path.name for name, site in zip(DICTIONARIES, sites, strict=True) for path in site.glob(f"{name}-*")
    ]


def _identity(value: Any, ignores: Sequence[str]) -> object:
    """An input as plain values. Another stage is known by its name, so that a workspace can move."""
    match value:
        case None | str() | int() | float() | range():
            return value
        case Path():
            stages = [at for at, part in enumerate(value.parts) if NAME.fullmatch(part)]
            return value.parts[max(stages, default=0) :]
        case Mapping():
            return [_identity(item, ignores) for item in value.items()]
        case list() | tuple():
            return [_identity(item, ignores) for item in value]
        case _ if is_dataclass(value):
            names = [field.name for field in fields(value) if field.compare and field.name not in ignores]
            return [_identity(getattr(value, name), ignores) for name in names]
        case _ if callable(value):  # the way to the graph, which holds only what the other inputs do
            return None
    return hashlib.sha256(value.write_ndjson().encode()).hexdigest()
