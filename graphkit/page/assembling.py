"""Put the files of `web/` and a page's data together, as one HTML file."""

import base64
import hashlib
import json
import re
from functools import cache
from graphlib import TopologicalSorter
from html import escape
from pathlib import Path

import polars as pl

from graphkit.base.parallel import map_here
from graphkit.base.storage import atomic
from graphkit.errors import InputError
from graphkit.page import pages
from graphkit.page.labels import Label
from graphkit.page.pages import Page
from graphkit.review.results import Results
from graphkit.review.reviewing import Review

WEB = Path(__file__).parent / "web"
STYLES = ("colours", "controls", "frame", "card", "review", "lists", "overview", "picture", "phone")
IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
EXPORT = re.compile(r"^export ((?:async function|function|const) (\w+))", re.MULTILINE)


def write_report(results: Results, links: pl.DataFrame, path: Path) -> None:
    _write(pages.report(results, links), path)


def write_batch(review: Review, links: pl.DataFrame, path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and someone may be working in it. Choose another name.")
    with atomic(path) as scratch:
        _write(pages.batch(review.results, links, path.stem, review.reviewer, review.settle), scratch)


def _write(page: Page, path: Path) -> None:
    """With all its parts inside, so that it needs no server."""
    names = page.parts()
    core, *rest = (
        b'<template id="part-%s">%s</template>\n' % (name.encode(), base64.b64encode(data))
        for name, data in zip(names, map_here(page.part, names), strict=True)
    )
    path.write_bytes(as_html(page, core, b"".join(rest)))


def as_html(page: Page, core: bytes = b"", rest: bytes = b"") -> bytes:
    """A page with no parts fetches them from where it came."""
    script = _script()
    style = "\n".join((WEB / f"styles/{name}.css").read_text("utf-8") for name in STYLES).encode()
    policy = f"script-src {_hash(script)}; style-src {_hash(style)}" + "; connect-src 'self'" * (not core)
    # With no `<` in the JSON, no text can end the element that holds it.
    summary = json.dumps(page.summary, ensure_ascii=False).replace("<", r"\u003c")
    filling = {"policy": policy.encode(), "style": style, "summary": summary.encode(), "script": script}
    filling["waiting"] = _waiting(page.summary["labels"]).encode()
    pieces = re.split(r"\{\{(\w+)\}\}", (WEB / "page.html").read_text("utf-8"))
    return b"".join(
        (filling | {"core": core, "rest": rest})[piece] if at % 2 else piece.encode()
        for at, piece in enumerate(pieces)
    )


def _waiting(labels: dict[str, dict[str, Label]]) -> str:
    """What stands there until the script has run, which a phone's file preview never lets it."""
    texts = {lang: label for lang, own in labels.items() if isinstance(label := own.get("page.waiting"), str)}
    return "".join(f'<p lang="{lang}" dir="auto">{escape(text)}</p>' for lang, text in texts.items())


def _hash(content: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}'"


@cache
def _script() -> bytes:
    """Scripts inside a page cannot import one another. So each module becomes a function that returns its exports."""
    bodies, needs = {}, {}
    for path in sorted(WEB.rglob("*.js")):
        name, source = _variable(path), path.read_text("utf-8")
        needs[name] = [_variable(path.parent / other) for _, other in IMPORT.findall(source)]
        exports = ", ".join(exported for _, exported in EXPORT.findall(source))
        for found in IMPORT.finditer(source):
            source = source.replace(found[0], f"const {found[1]} = {_variable(path.parent / found[2])};")
        body = EXPORT.sub(r"\1", source)
        bodies[name] = f"const {name} = await (async () => {{\n{body}return {{ {exports} }};\n}})();\n"
    return "".join(bodies[name] for name in TopologicalSorter(needs).static_order()).encode()


def _variable(module: Path) -> str:
    return "$" + "_".join(module.resolve().relative_to(WEB.resolve()).with_suffix("").parts)
