"""Questions about single words."""

from collections import Counter
from itertools import groupby
from operator import itemgetter
from typing import Any

from typer import Argument, Option

from graphkit.base.ids import POS_NAMES
from graphkit.commands import options as o
from graphkit.commands.lists import as_example, print_occurrence
from graphkit.commands.printing import as_text, print_json, print_table

SHOWN = 12  # translations and links, unless --all
MATCHES = 3  # synsets for each induced sense


@o.takes()
def show(
    workspace: o.Workspace,
    word: list[str] = Argument(
        metavar="WORD", help="A word or phrase of any language; or a synset's id, ILI or name."
    ),
    lang: str | None = o.LANGUAGE,
    everything: bool = Option(False, "--all", help="Show every translation, link and occurrence."),
    json: bool = o.JSON,
) -> None:
    """Show a word's translations, links, evidence, examples and induced senses; or a synset's words.

    Example: graphkit show rive
    """
    typed, limit = " ".join(word), None if everything else SHOWN
    # A look-up of a word is quicker than one of a synset, whose names all have a digit.
    if any(map(str.isdigit, typed)) and (synset := workspace.lookup_synset(typed, lang)):
        print_json([synset]) if json else _print_synset(synset, limit)
        return
    entries = workspace.lookup(typed, lang)
    if everything:
        _add_occurrences(workspace, typed, entries)
    if json:
        print_json(entries)
        return
    for entry in entries:
        _print_entry(entry, limit)


def _add_occurrences(workspace: o.Workspace, word: str, entries: list[dict[str, Any]]) -> None:
    """The graph has only a link's best examples."""
    places: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for lang in {entry["lang"] for entry in entries if entry["links"]}:
        for place in workspace.examples(word, lang).iter_rows(named=True):
            places.setdefault((place["source"], place["synset"]), []).append(place)
    for entry in entries:
        for link in entry["links"]:
            link["occurrences"] = places.get((entry["word"], link["synset"]), [])
            link["examples"] = [*map(as_example, link["occurrences"])] or link["examples"]


def _print_synset(synset: dict[str, Any], limit: int | None) -> None:
    facts = [synset["synset"], synset["ili"], synset["lexname"], "a core concept" * synset["core"]]
    print(as_text(f"{synset['name']} ({', '.join(filter(None, facts))}): {synset['gloss']}"))
    for title, names in (("Words", synset["words"]), ("Hypernyms", synset["hypernyms"])):
        if names:
            print(f"  {title}: {as_text(names)}")
    for writing in synset["writings"]:
        if writing["definition"]:
            print(f"  Definition ({writing['lang']}): {as_text(writing['definition'])}")
        if writing["gap"]:
            print(f"  A lexical gap in {writing['lang']}")
    print("" if synset["links"] else "  No link.")
    for _, found in groupby(synset["links"], itemgetter("lang")):
        links = [{name: link[name] for name in link if name != "publish"} for link in found]
        print_table(links[:limit], indent="  ")
        print(f"  ... and {len(links) - limit} more links (--all)\n" if limit and len(links) > limit else "")


def _print_entry(entry: dict[str, Any], limit: int | None) -> None:
    print(f"{as_text(entry['lemma'])} ({entry['lang']}, {POS_NAMES[entry['pos']]})")
    if "corrected_from" in entry:
        print(f"  Corrected in review from {as_text(entry['corrected_from'])}")
    if entry.get("alike"):
        print(f"  Spelled alike: {as_text(entry['alike'])}")
    counts: Counter[str] = Counter()
    senses: dict[str, Counter[str]] = {}
    for row in entry["translations"]:
        name = row["translation"] if "meanings" in entry else f"{row['lang']}:{row['translation']}"
        counts[name] += row["count"]
        for synset, count in zip(row["senses"] or (), row["sense_counts"] or (), strict=True):
            senses.setdefault(synset, Counter())[name] += count
    if counts:
        print(f"  {'Target set' if 'meanings' in entry else 'Translations'}: {_counted(counts, limit)}")
    if entry.get("polysemy"):
        meanings = " ".join("{" + as_text(words) + "}" for words in entry["meanings"])
        print(f"  {entry['polysemy'].capitalize()}: {meanings}")
    for sense in entry["senses"]:
        print(f"  {sense['rank']:>2}. {sense['synset']} {as_text(sense['name'])}: {as_text(sense['gloss'])}")
        if sense["synset"] in senses:
            print(f"      translated as {_counted(senses[sense['synset']], limit)}")
    if "unlinked" in entry:
        print(f"  No link: {as_text(entry['unlinked'])}.")
    for link in entry["links"][:limit]:
        _print_link(link, limit)
    if limit and len(entry["links"]) > limit:
        print(f"  ... and {len(entry['links']) - limit} more links (--all)")
    if entry["clusters"]:
        print("\n  Induced senses:")
        _print_clusters(entry["clusters"], limit)
    print()


def _print_clusters(rows: list[dict[str, Any]], limit: int | None) -> None:
    """`rows` has one for each cluster and each synset that it matches."""
    for _, in_language in groupby(rows, itemgetter("lang")):
        clusters = [list(matches) for _, matches in groupby(in_language, itemgetter("cluster"))]
        for matches in clusters[:limit]:
            cluster = matches[0]
            alike = "" if cluster["score"] is None else f", similarity {cluster['score']:.3f}"
            print(f"    {cluster['lang']} {{{as_text(cluster['members'])}}}: count {cluster['count']}{alike}")
            if cluster["features"]:
                print(f"       near {as_text(cluster['features'])}")
            for row in [row for row in matches if row["synset"]][: limit and MATCHES]:
                print(
                    f"       {row['support']:.2f} {row['synset']} {as_text(row['name'])}: {as_text(row['gloss'])}"
                )
        if limit and len(clusters) > limit:
            print(f"    ... and {len(clusters) - limit} more (--all)")


def _counted(counts: Counter[str], limit: int | None) -> str:
    more = f", and {len(counts) - limit} more" if limit and len(counts) > limit else ""
    return as_text([f"{name} {count}" for name, count in counts.most_common(limit)]) + more


def _print_link(link: dict[str, Any], limit: int | None) -> None:
    marks = [mark for mark in ("publish", "known") if link[mark]] + [link["review"]] * bool(link["review"])
    print(
        f"\n  {link['confidence']:.2f} {link['synset']} {as_text(link['name'])}"
        + f" [{', '.join(marks)}]" * bool(marks)
    )
    print(f"       {as_text(link['gloss'])}")
    if link["via"] and not link["count"] and link["method"] == "dictionary":
        print(f"       not tagged, but glossed as {as_text(link['via'])}")
    elif link["via"]:
        is_broader = link["subsumer_name"] and link["subsumer"] != link["synset"]
        under = f", under {as_text(link['subsumer_name'])}" if is_broader else ""
        print(
            f"       tagged {link['count']} time{'s' * (link['count'] != 1)} through {as_text(link['via'])}{under}"
        )
    for level, _, said in (item.partition(": ") for item in link["evidence"] or ()):
        if level == "name":
            print(f"       the chance that the name means this: {as_text(said)}")
        elif level == "dictionary":
            print(f"       from your dictionary: {as_text(said)}")
        elif level == "held" and not (link["publish"] or link["review"]):
            print(f"       held for review: {as_text(said)}")
    for level in ("sense", "link"):
        if gave := [item.partition(": ")[2] for item in link["evidence"] or () if item.startswith(level)]:
            print(f"       evidence for the {level}, in log odds: {as_text(gave)}")
    for place in link.get("occurrences", ()):
        print_occurrence(place, "       ")
    shown = 0 if link.get("occurrences") else None if limit is None or link["publish"] else 1
    for example in (link["examples"] or [])[:shown]:
        print("       - " + as_text(example).replace(" ||| ", "\n         ", 2))


@o.takes()
def subsumer(
    workspace: o.Workspace,
    first: str = Argument(metavar="WORD", help="A word of the wordnet."),
    second: str = Argument(metavar="WORD", help="Another."),
    pos: str | None = Option(None, metavar="n|v", help="By default nouns, if both can be."),
    json: bool = o.JSON,
) -> None:
    """Show the most informative subsumer of two of the wordnet's words, and the paths to it.

    Example: graphkit subsumer bank shore
    """
    found = workspace.subsumer(first, second, pos)
    if json:
        print_json(found)
        return
    for row in found:
        lemma = row["name"].rsplit(".", 2)[0].replace("_", " ")
        print(as_text(f"{lemma} ({row['name']}, {row['id']}, ic {row['ic']:.2f}): {row['gloss']}"))
        for word, path in ((first, row["first_path"]), (second, row["second_path"])):
            print(as_text(f"  {word}: {' > '.join(path)}"))
    if not found:
        print(as_text(f"No synset lies above both {first} and {second}."))


@o.takes()
def group(
    workspace: o.Workspace,
    words: list[str] = Argument(metavar="WORD...", help="Words of the wordnet."),
    pos: str = Option("n", metavar="n|v", help="Nouns or verbs."),
    json: bool = o.JSON,
) -> None:
    """Show Resnik's confidence for each sense of a group of the wordnet's words.

    Example: graphkit group bank shore coast
    """
    print_table(workspace.group(*words, pos=pos).to_dicts(), json)
