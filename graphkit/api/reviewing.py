"""Decide on links: from Python, or in the page."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from graphkit.api.arguments import File, as_paths
from graphkit.api.opened import Opened
from graphkit.base.choices import DECISIONS, LABELS

if TYPE_CHECKING:
    import polars as pl

    from graphkit.review.reviewing import Review


class Reviewing(Opened):
    @contextmanager
    def review(
        self, lang: str | None = None, *, reviewer: str = "", settle: bool = False
    ) -> Iterator[Review]:
        """Make decisions. Each is saved at once, and they reach the links and the graph when the block ends.

        `reviewer` names who decides. With `settle`, these decisions overrule everyone's earlier ones.
        In a read-only workspace it gives the links and writes sheets, but cannot save a decision.

        >>> with workspace.review() as review:
        ...     review.accept("berge", "bank.n.01")
        >>> workspace.links().filter(lemma="berge")["publish"].item()
        True
        """
        from graphkit.review.reviewing import Review

        self._update_links()
        try:
            yield Review(self.path / DECISIONS, self._results(), lang, reviewer=reviewer, settle=settle)
        finally:
            self._update_links()

    def write_batch(self, path: File, links: pl.DataFrame, review: Review) -> None:
        """Write some of a review's `links()`, or its `audit()`, as a page that needs no server and no network.

        >>> with workspace.review(reviewer="Aminata") as review:
        ...     workspace.write_batch("aminata.html", review.links(share="1/3"), review)
        """
        from graphkit.page.assembling import write_batch

        write_batch(review, links, as_paths(path)[0])

    @contextmanager
    def explore(self, *, reviewer: str = "", settle: bool = False, port: int | None = None) -> Iterator[str]:
        """Serve the page on loopback while the block runs. Gives its address, which has a secret in it.

        Each decision is saved at once, and they reach the links and the graph when the block ends.

        >>> with workspace.explore() as address:
        ...     address.startswith("http://127.0.0.1:")
        True
        """
        from graphkit.page.serving import serving
        from graphkit.workspace.exploring import explorer

        self.check_writable()
        self._linked()
        self.close()  # so that other commands can have the graph meanwhile
        with serving(explorer(self.session, reviewer, settle), port) as address:
            yield address
        self._linked()

    def translate_labels(self, lang: str, start: str = "en") -> Path:
        """Write the page's wording in the language `start` to a file, to be translated into `lang`.

        >>> workspace.translate_labels("Wolof", "fr").name
        'wo.toml'
        """
        from graphkit.page.labels import start_translation

        self.session.loaded()
        self.check_writable()
        return start_translation(self.path / LABELS, lang, start)
