"""The decisions file as one review holds it in memory, so that a decision need not read it all again."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphkit.errors import InputError
from graphkit.review import log
from graphkit.review.decisions import Decisions, take
from graphkit.review.log import Decision
from graphkit.review.results import Results

LONGEST = 10_000  # characters in a cell. Python's csv cannot read a much longer one back


class Ledger:
    def __init__(self, file: Path, results: Results) -> None:
        self.file, self.results = file, results
        self.steps: list[list[Decision]] = []  # what this review has written, and may take back
        self._pending: list[Decision] | None = None
        self._version: tuple[int, ...] | None = None  # of the file that the rows are from
        self._read()

    @property
    def decided(self) -> Decisions:
        """What the rows come to, on today's words."""
        if self._is_rough:
            self._resolve()
        return self.draft

    def add(self, row: Decision) -> None:
        """It counts at once, so that the rest of its step can build on it."""
        if len(longest := max(row, key=len)) > LONGEST:
            raise InputError(f"{longest[:40]!r}... is longer than {LONGEST:,} characters. Shorten it.")
        with self.together():
            assert self._pending is not None
            self._pending.append(row)
            self.rows.append((str(self.file), row))
            self.by_step.setdefault(row.step, []).append(row)
            # A file's rows may be on older lemmas, or cancel others. That can wait until someone asks.
            self._is_rough |= bool(row.step)
            if not row.undoes:
                take(self.draft, row, self.results.languages, len(self.rows) - 1)
            elif any(one.decision in ("correct", "new", "undo") for one in self.by_step.get(row.undoes, ())):
                self._resolve()

    def undo(self) -> list[Decision]:
        if not self.steps:
            raise InputError("There is nothing to undo.")
        undone = {"decision": "undo", "date": log.now(), "audit": "", "step": "", "undoes": ""}
        log.append(self.file, [row._replace(**undone) for row in self.steps[-1]])
        self._read()
        return self.steps.pop()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Make the block's rows one step: all are written, or none."""
        if self._pending is not None:
            yield
            return
        pending: list[Decision] = []
        self._pending = pending
        try:
            yield
            if pending:
                self._write(pending)
        except BaseException:
            if pending:
                self._read()
            raise
        finally:
            self._pending = None

    @contextmanager
    def alone(self) -> Iterator[None]:
        """`together`, for rows that depend on what the file holds: nobody else appends meanwhile."""
        with log.locked(self.file):
            if not self._pending and self._version != log.version(self.file):
                self._read()
            with self.together():
                yield

    def _write(self, rows: list[Decision]) -> None:
        with log.locked(self.file):
            is_current = self._version == log.version(self.file)
            log.append(self.file, rows)
            self.steps.append(rows)
            if is_current:
                self._version = log.version(self.file)
            else:
                self._read()

    def _read(self) -> None:
        self._version = None  # until the file has been read without a mistake
        version = log.version(self.file)
        self.rows = log.read_log(self.file)
        self.by_step: dict[str, list[Decision]] = {}
        for _, row in self.rows:
            self.by_step.setdefault(row.step, []).append(row)
        self._resolve()
        self._version = version

    def _resolve(self) -> None:
        self.draft = self.results.decisions_in(self.rows)  # its synsets and its lemmas are always current
        self._is_rough = False
