"""Read a parallel corpus, in whatever files it comes, into clean shards: one `Text` for each language."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from graphkit.base.decoding import zip_members
from graphkit.base.storage import digest, remove
from graphkit.corpus.formats import conllu, plain
from graphkit.corpus.formats.detect import LINE_PARALLEL, STARTS, SUFFIXES, find_format, has_suffix
from graphkit.corpus.formats.rows import Columns
from graphkit.corpus.formats.shards import ShardWriter, Text
from graphkit.corpus.formats.source import Skipped, Source
from graphkit.corpus.naming import settle
from graphkit.errors import InputError
from graphkit.languages import base_language
from graphkit.languages.tags import language_name, language_tag

__all__ = ["Reading", "Text", "as_languages", "read_corpus", "read_more", "read_text", "skip_log"]

OTHER_WORDNET = " To go through another language, give its wordnet with --wordnet."

# What OPUS, memoQ and others pack beside the text.
PAPERWORK = re.compile(
    r"(readme|licen[cs]e|copying|citation|info)(\.txt|\.html)?|skeleton\.xml|"
    r".*\.(ids|scores?|md|mo|pdf|yaml|dtd|skl|sdlproj)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    target: Text
    translations: list[Text]  # sorted by language and name
    skipped: dict[str, int]  # counts by reason; each case is a row of `skipped.tsv`


def read_corpus(
    files: Sequence[Path],
    folder: Path,
    *,
    langs: Sequence[str] = (),
    encoding: str | None = None,
    target: str = "en",
) -> Reading:
    """Read one English file and its translations, or files that each hold both, into subfolders of `folder`.

    `langs` gives the languages that names and contents do not, in the order of the files or columns.
    """
    if not files:
        raise InputError(
            f"Give a file in {language_name(target)} and its translation, or one file that holds both."
        )
    with skip_log(folder) as skipped:
        paths = {path.absolute(): path for path in files}.values()  # a file named twice counts once
        parts = {
            path: _unpack(Source(path, None, langs, encoding, target, skipped)) for path in sorted(paths)
        }
        sources = [part for path in paths for part in parts[path]]
        formats = [(source, find_format(source, alone=len(sources) == 1)) for source in sources]
        archives = {source.path for source in sources if source.member and source.lang == target}
        if len(archives) < 2 and all(kind in LINE_PARALLEL for _, kind in formats):
            texts = _read_parallel(formats, folder)
        else:
            texts = _read_multilingual(formats, folder, target)
    return Reading(texts[0], texts[1:], dict(sorted(skipped.counts.items())))


def read_text(source: Path, folder: Path, lang: str | None = None, encoding: str | None = None) -> Text:
    """Read one plain or CoNLL-U file into a subfolder of `folder`."""
    with skip_log(folder) as skipped:
        file = Source(source, None, (), encoding, "en", skipped)
        tag = language_tag(lang) if lang else settle([file.lang], (), [str(file)])[0]
        kind = find_format(file, alone=False)
        if kind not in LINE_PARALLEL:
            raise InputError(f"{file} is not text in one language. Give plain text or CoNLL-U.")
        writer = _write(file, kind, folder / f"text-{digest(source.absolute())}")
        return writer.finish(writer.seen, file.name, tag, source, file.encoding)


def read_more(source: Path, folder: Path, start: Text, encoding: str | None) -> Text:
    """Read a later part of a text, which may be blank, in the format of its `start`."""
    with skip_log(folder) as skipped:
        file, writer = Source(source, None, (), encoding, "en", skipped), ShardWriter(folder, start.conllu)
        (conllu if start.conllu else plain).write(file, writer)
        return writer.finish(writer.seen, file.name, start.lang, source, file.encoding)


@contextmanager
def skip_log(folder: Path) -> Iterator[Skipped]:
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "skipped.tsv").open("w", encoding="utf-8", errors="replace", newline="") as file:
        yield Skipped(file)


def _unpack(source: Source) -> list[Source]:
    """The file itself, or the texts in it if it is a zip."""
    members = zip_members(source.path)
    if members is None or (has_suffix(source, "xls[xm]") and "[Content_Types].xml" in members):
        return [source]
    if "[Content_Types].xml" in members or "mimetype" in members:
        raise InputError(f"{source} is an office document. Save it as .xlsx, .csv or plain text.")
    parts = [replace(source, member=member) for member in members]
    if len(parts) == 1:
        return parts
    texts = []
    has_lines = any(part.lang and not has_suffix(part, "xml") for part in parts)
    has_xliff = any(has_suffix(part, SUFFIXES["xliff"]) for part in parts)
    for part in parts:
        if PAPERWORK.fullmatch(part.file_name) or (
            has_suffix(part, "xml") and (not _has_units(part) if has_xliff else has_lines)
        ):
            part.skip("", "a file in the zip that is not corpus text")
        else:
            texts.append(part)
    if not texts:
        raise InputError(f"{source} holds no corpus text. Check that it is the right download.")
    return texts


def _has_units(source: Source) -> bool:
    return any(re.match(STARTS[kind], source.head) for kind in ("tmx", "xliff"))


def _write(source: Source, kind: str, folder: Path) -> ShardWriter:
    writer = ShardWriter(folder, kind == "conllu")
    (conllu if writer.conllu else plain).write(source, writer)
    if not writer.filled:
        raise InputError(f"{source} has no text. Check that it is the right file.")
    return writer


def _read_parallel(formats: list[tuple[Source, str]], folder: Path) -> list[Text]:
    """The texts of line-parallel files, English first."""
    sources = [source for source, _ in formats]
    target, files = sources[0].target, [str(source) for source in sources]
    if len(sources) == 1:
        raise InputError(
            f"{files[0]} holds one language, so it has no pairs. Give a file in {language_name(target)} with "
            f"its translation (news.{target} news.sw), or a file that holds both, such as TMX or TSV."
        )
    langs = settle([source.lang for source in sources], sources[0].langs, files)
    langs = as_languages(langs, files, target)
    sides = sorted(
        zip(langs, _distinct_names(sources, langs), formats, strict=True),
        key=lambda side: (side[0] != target, side[0], side[1]),
    )
    written = [
        (file, _write(file, kind, folder / f"text-{n}")) for n, (_, _, (file, kind)) in enumerate(sides)
    ]
    total = plain.common_length(written)
    return [
        writer.finish(total, name, lang, source.path, source.encoding)
        for (lang, name, _), (source, writer) in zip(sides, written, strict=True)
    ]


def as_languages(langs: list[str], files: list[str], target: str) -> list[str]:
    """The files' languages, of which one must be the `target`, from whatever region."""
    langs = [target if base_language(lang) == target else lang for lang in langs]
    if langs.count(target) != 1:
        found = ", ".join(f"{file} is {lang}" for file, lang in zip(files, langs, strict=True))
        raise InputError(
            f"A corpus needs one {language_name(target)} file, but {found}. Give one file in {target} and its "
            "translations, a corpus at a time. If a name misleads, give --lang once for each file, in order."
            + OTHER_WORDNET
            * (target not in langs)
        )
    return langs


def _distinct_names(sources: list[Source], langs: list[str]) -> list[str]:
    """Output files are named after inputs, so `google/test.fr` beside `deepl/test.fr` is `google-test`."""
    keys = [(source.name, lang) for source, lang in zip(sources, langs, strict=True)]
    names = [
        f"{(source.path.absolute() / (source.member or '')).parent.name}-{key[0]}"
        if keys.count(key) > 1
        else key[0]
        for source, key in zip(sources, keys, strict=True)
    ]
    (name, lang), count = Counter(zip(names, langs, strict=True)).most_common(1)[0]
    if count > 1:
        twins = [
            str(source) for source, *key in zip(sources, names, langs, strict=True) if key == [name, lang]
        ]
        raise InputError(f"{' and '.join(twins)} have one name and language. Leave one out, or rename it.")
    return names


def _read_multilingual(formats: list[tuple[Source, str]], folder: Path, target: str) -> list[Text]:
    """The texts of files that each hold English and its translations, one file after another."""
    formats = sorted(
        formats, key=lambda file: (file[0].path.name, str(file[0].path.absolute()), file[0].member)
    )
    columns = Columns(folder, target)
    archives: dict[Path, list[tuple[Source, str]]] = {}
    for source, kind in formats:
        if kind not in LINE_PARALLEL:
            columns.add_rows(source, import_module(f"graphkit.corpus.formats.{kind}").rows(source))
        elif source.member and kind == "plain":
            archives.setdefault(source.path, []).append((source, kind))
        else:
            raise InputError(
                f"{source} holds one language, but other files hold several. Load them separately."
            )
    for parts in archives.values():
        _append(columns, parts, folder / "archive")
    first = formats[0][0]
    if not columns.paired:
        where = first if len(formats) == 1 else f"{first}, like the other files,"
        found = f"text in {', '.join(sorted(columns.writers))}" if columns.writers else "no text"
        reasons = "".join(f"; skipped {count:,}: {why}" for why, count in first.skipped.counts.most_common(3))
        raise InputError(
            f"{where} has no pair of {language_name(target)} and a translation (it has {found}{reasons}). "
            f"Give a file in which {target} stands beside another language."
            + OTHER_WORDNET
            * (len(columns.writers.keys() - {target}) > 1)
        )
    for lang in sorted(columns.writers.keys() - columns.paired - {target}):
        columns.sources[lang].skip(lang, f"a language that never stands beside {language_name(target)}")
        remove(columns.writers[lang].folder)
    return [
        columns.writers[lang].finish(columns.total, first.name, lang, file.path, file.encoding)
        for lang in [target, *sorted(columns.paired)]
        for file in [columns.sources[lang]]
    ]


def _append(columns: Columns, parts: list[tuple[Source, str]], scratch: Path) -> None:
    """Add the line-parallel files of one zip."""
    texts = _read_parallel(parts, scratch)
    if len({text.lang for text in texts}) < len(texts):
        raise InputError(f"{parts[0][0].path} holds two translations into one language. Load it by itself.")
    for shards in zip(*(text.side.shards for text in texts), strict=True):
        sentences = {shard.side.lang: shard.read("sentences")["text"] for shard in shards}
        columns.add(parts[0][0], sentences, len(shards[0].sentences))
    remove(scratch)
