"""How large the page is, and how soon it answers in Chromium with the processor slowed fourfold.

    python benchmarks/page.py SHARED [WORKSPACE]

With no workspace, it makes one of `news` with its Spanish and French.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from graphkit import Workspace

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from browsers import launch, until

ROUNDS = 5
QUERIES = ["asimismo", "bancos", "went", "oeuvre", "08420278-n", "a", "con", "xyzzy"]
# A time is taken once the browser has painted the new heading.
PAINTED = """() => {
  window.painted = () => new Promise((done) => {
    const after = () => requestAnimationFrame(() => setTimeout(() => done(performance.now())));
    const before = document.querySelector("h1");
    const watch = new MutationObserver(() => {
      if (document.querySelector("h1") === before) return;
      watch.disconnect();
      after();
    });
    watch.observe(document, { childList: true, subtree: true });
  });
  painted().then((time) => { window.opened = time; });
}"""
IDLE = "requestIdleCallback(() => arguments[0](performance.now()))"
SEARCH = """
const [query, done] = arguments, start = performance.now();
painted().then((time) => done(time - start));
search.focus();
search.value = query;
search.dispatchEvent(new Event("input"));
"""


def measure(browser, page: Path) -> None:
    openings, readings, searches = [], [], {query: [] for query in QUERIES}
    for _ in range(ROUNDS):
        browser.driver.get("about:blank")
        browser.driver.execute_cdp_cmd("Emulation.setCPUThrottlingRate", {"rate": 4})
        browser.driver.get(page.as_uri())
        openings.append(until(lambda: browser.run("return window.opened"), 60))
        readings.append(browser.driver.execute_async_script(IDLE))
        for query, times in searches.items():
            times.append(browser.driver.execute_async_script(SEARCH, query))
    medians = {query: round(statistics.median(times)) for query, times in searches.items()}
    print(f"{page.name}: {page.stat().st_size / 1e6:.2f} MB, opens in {statistics.median(openings):.0f} ms")
    print(f"  wholly read, and ready to search, after {statistics.median(readings):.0f} ms")
    print(f"  searches, in ms: {medians}")


def main(shared: str, folder: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch, Workspace(folder or Path(scratch, "news")) as workspace:
        if not folder:
            workspace.run(
                *(Path(shared, f"data/news/news.{lang}.gz") for lang in ("en", "es", "fr")), quality="fast"
            )
        (report,) = workspace.export("html")
        with workspace.review(workspace.links()["lang"][0]) as review:
            workspace.write_batch(batch := Path(scratch, "batch.html"), review.links().head(500), review)
        browser = launch("chromium", Path(scratch))
        try:
            browser.driver.script.add_preload_script(PAINTED)
            for page in (batch, report):
                measure(browser, page)
        finally:
            browser.driver.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
