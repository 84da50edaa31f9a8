"""Whatever is done to a workspace, in any order, no person's work is lost and no unloaded text stays on disk.

In the end its outputs are a fresh workspace's. `GRAPHKIT_SEED=7 pytest -s` tries longer sequences, and shows them.
"""

import os
import runpy
import shutil
import sys
import zipfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import polars as pl
from conftest import ROOT
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from test_damage import cut_short, zeroed
from test_workspace import outputs

from graphkit import StoreError, Workspace
from graphkit.review.log import Decision

# The made-up wordnet keeps the graph small, and so the steps quick.
WRITE = runpy.run_path(str(ROOT / "tests/released/write.py"))
EXAMPLE = {lang: (ROOT / f"examples/shore.{lang}").read_text("utf-8").splitlines() for lang in ("en", "fr")}
LINES, SEED = 20, int(os.environ.get("GRAPHKIT_SEED", 0))
SYNSETS = st.sampled_from(sorted(WRITE["SYNSETS"]))


def readable(path):
    """All that someone could get out of a file."""
    content = path.read_bytes()
    if content.startswith(b"PAR1"):
        with suppress(pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):  # it may be damaged
            content += pl.read_parquet(path).write_ndjson().encode()
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as bundle:
            content += b"".join(map(bundle.read, bundle.namelist()))
    return content


class Person(RuleBasedStateMachine):
    """Each step opens the workspace anew, as a command does."""

    def __init__(self, parent):
        super().__init__()
        self.folder, self.numbers = Path(mkdtemp(dir=parent)), count()
        self.root, self.wordnet = self.folder / "workspace", WRITE["write_wordnet"](self.folder / "toy.xml")
        self.loaded, self.gone = {}, set()  # each corpus has a word of its own, in every sentence
        self.verdicts, self.edits = {}, set()  # by lemma and synset; the bytes of edited outputs
        self.additions = {}  # a query, and the value that it must find
        self.damaged, self.left = False, []
        print("A new workspace:")

    @rule(data=st.data())
    def step(self, data):
        """Steps are dealt from a deck, since there is time for too few to leave their kinds to chance."""
        self.left = self.left or list(self.DECK)
        step = data.draw(st.sampled_from(self.left))
        self.left.remove(step)
        if not self.loaded:
            self.load(data.draw)
        print(step.__name__)
        step(self, data.draw)

    @contextmanager
    def opened(self):
        with Workspace(self.root) as workspace:
            yield workspace
        self.damaged = False

    def load(self, draw, name=None):
        number = next(self.numbers)
        mark, start = f"zq{chr(97 + number % 26)}{chr(97 + number // 26)}xv", number % 11 * LINES
        # With four at most, each is enough new text to train the aligner again, as a fresh workspace would.
        name = name or min({"a", "b", "c", "d"} - self.loaded.keys(), default="a")
        (folder := self.folder / mark).mkdir()
        for lang, lines in EXAMPLE.items():
            text = "".join(f"{line[:-1]} {mark}{line[-1]}\n" for line in lines[start : start + LINES])
            (folder / f"{name}.{lang}").write_text(text, "utf-8")
        with self.opened() as workspace:
            workspace.load(*self.files(name, mark), wordnet=self.wordnet, replace=name in self.loaded)
        self.gone |= {self.loaded.get(name)} - {None}
        self.loaded[name] = mark
        assert self.quoting({mark})  # or the search for unloaded text would prove nothing

    def replace(self, draw):
        self.load(draw, draw(st.sampled_from(sorted(self.loaded))))

    def unload(self, draw):
        name = draw(st.sampled_from([*sorted(self.loaded), None]))
        before = (self.root / "workspace.json").read_bytes()
        try:
            with self.opened() as workspace:
                workspace.unload(name)
        except StoreError as error:
            assert "would drop" in str(error) and self.additions
            assert (self.root / "workspace.json").read_bytes() == before
        else:
            self.gone |= {self.loaded.pop(one) for one in ([name] if name else list(self.loaded))}

    def tag(self, draw):
        with self.opened() as workspace:
            workspace.tag(draw(st.sampled_from(["fused", "classim", "first-sense"])))
            self.check_links(workspace)

    def induce(self, draw):
        with self.opened() as workspace:
            workspace.induce()

    def export(self, draw):
        with self.opened() as workspace:
            workspace.export(draw(st.sampled_from([(), "tsv", "all"])))
            self.check_links(workspace)

    def verdict(self, draw):
        link = draw(st.sampled_from(["rive", "banque", "berge"])), draw(SYNSETS)
        self.verdicts[link] = decision = draw(st.sampled_from(["accept", "reject"]))
        return decision, *link

    def review(self, draw):
        decision, lemma, synset = self.verdict(draw)
        with self.opened() as workspace:
            with workspace.review() as review:
                getattr(review, decision)(lemma, synset)
            self.check_links(workspace)

    def edit_decisions(self, draw):
        with (self.root / "decisions.tsv").open("a", encoding="utf-8") as file:
            if not file.tell():
                file.write("\t".join(Decision._fields) + "\n")
            file.write("{}\tfr\t{}\tn\t{}\n".format(*self.verdict(draw)))

    def edit_output(self, draw):
        if not (files := sorted(self.root.glob("out/*"))):
            self.export(draw)
            files = sorted(self.root.glob("out/*"))
        self.edits.discard(content := (path := draw(st.sampled_from(files))).read_bytes())
        self.edits.add(content := content + f"# edit {next(self.numbers)}\n".encode())
        path.write_bytes(content)

    def add(self, draw):
        name = f"mine{next(self.numbers)}"
        link = "MATCH (:SourceWord {id: 'fr:estran:n'})-[x:LINKED_TO]->()"
        change, query = draw(
            st.sampled_from(
                [
                    (
                        f"ALTER TABLE LINKED_TO ADD {name} INT64; {link} SET x.{name} = 1",
                        f"{link} RETURN x.{name}",
                    ),
                    (f"CREATE MACRO {name}() AS 1", f"RETURN {name}()"),
                    (
                        f"CREATE REL TABLE {name}(FROM Synset TO Synset); "
                        f"MATCH (s:Synset {{id: 'shore'}}) CREATE (s)-[:{name}]->(s)",
                        f"MATCH ()-[x:{name}]->() RETURN count(x)",
                    ),
                ]
            )
        )
        with self.opened() as workspace:
            if link in change:
                with workspace.review() as review:
                    review.accept("estran", "shore")
                self.verdicts["estran", "shore"] = "accept"
            workspace.rows(change, write=True)
        self.additions[query] = [1]

    def damage(self, draw):
        """Anything but what the person gave, and the copy that keeps her additions."""
        stages = [path for path in self.root.glob("stages/*") if not path.name.startswith("text-")]
        graph = list(self.root.glob("graph/[gs]*"))
        place = draw(st.sampled_from(sorted(graph if graph and draw(st.booleans()) else stages)))
        harm = draw(st.sampled_from([zeroed, cut_short, None]))
        if harm:
            harm(place)
        else:
            shutil.rmtree(place) if place.is_dir() else place.unlink()
        self.damaged = True

    # The first sequence takes them in this order, with the first of every choice.
    DECK = (export, edit_output, review, load, induce, add, edit_decisions, tag, replace, damage, unload)

    def files(self, name, mark):
        return [self.folder / mark / f"{name}.{lang}" for lang in EXAMPLE]

    def quoting(self, marks):
        files = (
            path for path in self.root.glob("**") if path.is_file() and path.read_bytes() not in self.edits
        )
        return [path for path in files if any(map(readable(path).__contains__, map(str.encode, marks)))]

    def check_links(self, workspace):
        reviewed = workspace.links().filter(pl.col("review") != "")
        found = {
            (lemma, synset): review for lemma, synset, review in reviewed["lemma", "synset", "review"].rows()
        }
        assert found == {link: f"{decision}ed" for link, decision in self.verdicts.items()}

    @invariant()
    def no_unloaded_text_is_on_disk(self):
        assert self.quoting(self.gone) == []

    @invariant()
    def edited_outputs_are_kept_and_no_others(self):
        aside = {path.read_bytes() for path in self.root.glob("set-aside/*/*")}
        assert aside <= self.edits <= aside | {path.read_bytes() for path in self.root.glob("out/*")}

    @invariant()
    def additions_are_kept(self):
        if self.loaded and not self.damaged:  # a query would mend it, and spare the next step that
            with self.opened() as workspace:
                found = {query: workspace.query(query).to_series().to_list() for query in self.additions}
            assert found == self.additions

    def teardown(self):
        if not self.loaded or sys.exception():  # a second failure would hide the first
            return
        with self.opened() as workspace, Workspace(self.folder / "fresh") as fresh:
            for name, mark in reversed(self.loaded.items()):
                fresh.load(*self.files(name, mark), wordnet=self.wordnet)
            if self.verdicts:
                shutil.copy(self.root / "decisions.tsv", fresh.path)
            if workspace.status()["induced"]:
                fresh.induce()
            for one in (workspace, fresh):
                one.tag()
                one.export("all")
            self.check_links(workspace)
        assert outputs(self.root) == outputs(fresh.path)
        self.no_unloaded_text_is_on_disk()
        self.edited_outputs_are_kept_and_no_others()
        self.additions_are_kept()


def test_any_sequence(tmp_path):
    # A failing sequence is shown as it is, since shrinking it would take many minutes.
    chosen = settings(
        max_examples=3 if SEED else 2,
        stateful_step_count=len(Person.DECK) * (3 if SEED else 1),
        phases=[Phase.generate],
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(lambda: Person(tmp_path)), settings=chosen)
