"""The part of `status` that is about review: progress, agreement, precision, definitions and gaps."""

from typing import Any

from graphkit.base.choices import UNNAMED
from graphkit.commands.printing import as_text, print_table

LISTED = 10  # disputed lemmas and definitions


def print_team(status: dict[str, Any]) -> None:
    for lang, team in status["team"].items():
        if team["decided"] or team["disputed"]:
            _print_progress(lang, team)
        _print_writings(lang, status["writings"][lang])
        if estimate := status["precision"][lang]:
            _print_precision(lang, estimate)
    for lang, cutoff in status["published_from"].items():
        which = "only the accepted links" if cutoff == "accepted" else f"links from confidence {cutoff}"
        print(f"\nFor {lang}, the files in out/ publish {which}.")


def _print_progress(lang: str, team: dict[str, Any]) -> None:
    print(f"\nReview of {lang} links: {team['decided']:,} decided, {team['disputed']:,} disputed")
    if any(row["reviewer"] for row in team["reviewers"]):
        rows = [
            row | {"reviewer": row["reviewer"] or UNNAMED, "last": row["last"][:10]}
            for row in team["reviewers"]
        ]
        print_table(rows, indent="  ")
    if team["shared"]:
        alpha = "" if team["alpha"] is None else f", Krippendorff's alpha {team['alpha']:.2f}"
        print(f"  Judged by two or more: {team['shared']:,}. Agreement {team['agreement']:.0%}{alpha}")


def _print_writings(lang: str, found: dict[str, Any]) -> None:
    if found["definitions"] or found["gaps"]:
        core = f" ({found['core_gaps']:,} of them core concepts)" * bool(found["core_gaps"])
        print(f"\nDefinitions in {lang}: {found['definitions']:,}. Lexical gaps: {found['gaps']:,}{core}")
    if disputed := found["disputed"]:
        more = f". The first {LISTED} are below, and --json has all" * (len(disputed) > LISTED)
        print(
            f"\nDisputed {lang} lemmas and definitions, to write again with --settle: {len(disputed):,}{more}"
        )
    for one in disputed[:LISTED]:
        views = "; ".join(f"{name or UNNAMED}: {said}" for name, said in one["views"].items())
        print(as_text(f"  {one['kind']} of {one['of']}. {views}"))


def _print_precision(lang: str, estimate: dict[str, Any]) -> None:
    def interval(point: dict[str, Any]) -> str:
        return f"{point['low']:.0%} to {point['high']:.0%}"

    print(
        f"\nPrecision of the {lang} links that are published unreviewed: {estimate['precision']:.0%} "
        f"(95% interval {interval(estimate)}), from {estimate['judged']:,} audited"
    )
    rows = [
        {"from confidence": p["confidence"], "links": p["links"], "precision": f"{p['precision']:.0%}"}
        | {"interval": interval(p)}
        for p in estimate["curve"]
    ]
    print_table(rows, indent="  ")
    if estimate["changed"]:
        print(
            "  The links have changed much since the audit. Judge a new sample with `graphkit review --audit N`."
        )
