"""Real Chromium and Firefox, for the tests of the page."""

import json
import os
import shutil
import time
from pathlib import Path

from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains

AXE = Path(__file__).parent.parent / "node_modules/axe-core/axe.min.js"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PROGRAMS = {
    "chromium": (("chromium", "chromium-browser", "google-chrome"), "chromedriver"),
    "firefox": (("firefox-esr", "firefox"), "geckodriver"),
}
PHONE, DESKTOP = (390, 760), (1280, 800)
# Runs before the page's own script, in either browser.
WATCH = """() => {
  window.problems = [];
  addEventListener("error", (event) => problems.push(event.message));
  addEventListener("unhandledrejection", (event) => problems.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => problems.push(`refused ${event.blockedURI}`));
}"""


def programs(name):
    """The browser and its driver, or None for what is not on the PATH."""
    browsers, driver = PROGRAMS[name]
    return next(filter(None, map(shutil.which, browsers)), None), shutil.which(driver)


def launch(name, downloads, dark=False, storage=True):
    browser, driver = programs(name)
    if name == "chromium":
        options = webdriver.ChromeOptions()
        as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        for argument in ("--headless", "--disable-gpu", *QUIET, *as_root, *["--force-dark-mode"] * dark):
            options.add_argument(argument)
        blocked = {} if storage else {"profile.default_content_setting_values.cookies": 2}
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads), **blocked})
        start, service = webdriver.Chrome, webdriver.ChromeService(driver)
    else:
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        preferences = {
            "browser.download.folderList": 2,
            "browser.download.dir": str(downloads),
            "browser.download.alwaysOpenPanel": False,
            "dom.storage.enabled": storage,
            "layout.css.prefers-color-scheme.content-override": int(not dark),
        }
        for preference in preferences.items():
            options.set_preference(*preference)
        start, service = webdriver.Firefox, webdriver.FirefoxService(driver)
    options.binary_location, options.enable_bidi = browser, True
    return Browser(name, start(options, service), downloads)


def until(check, seconds=20):
    """The first true value of `check`."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            if found := check():
                return found
        except StaleElementReferenceException:
            found = "an element was drawn anew"
        assert time.monotonic() < deadline, f"still {found!r}"
        time.sleep(0.02)


class Browser:
    def __init__(self, name, driver, downloads):
        self.name, self.driver, self.downloads = name, driver, downloads
        self.run = driver.execute_script
        driver.script.add_preload_script(WATCH)

    def open(self, address, size=DESKTOP):
        self.driver.get("about:blank")
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport)
        self.driver.get(address)
        until(lambda: self.texts("h1"))
        return self

    def go(self, place, title):
        """Change the address, as a bookmark would."""
        self.run("location.hash = arguments[0]", place)
        self.shows("h1", title)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector
        )

    def shows(self, selector, text):
        """Wait until such an element has this text in it."""
        try:
            until(lambda: any(text in found for found in self.texts(selector)))
        except AssertionError:
            raise AssertionError(f"{selector} has {self.texts(selector)}, and not {text!r}") from None

    def find(self, selector, text=""):
        script = "return [...document.querySelectorAll(arguments[0])].find((e) => e.textContent.includes(arguments[1]))"
        return until(lambda: self.run(script, selector, text))

    def click(self, selector, text=""):
        def attempt():
            self.run("arguments[0].scrollIntoView({block: 'center'})", element := self.find(selector, text))
            if element.get_attribute("aria-disabled") == "true":
                return False
            element.click()
            return True

        until(attempt)

    def press(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def choose(self, key, value):
        self.click(f"select[data-key='{key}'] option[value='{value}']")

    def focused(self):
        return self.run("return document.activeElement.dataset.key ?? document.activeElement.localName")

    def is_dark(self):
        return self.run("return getComputedStyle(document.body).backgroundColor") == "rgb(20, 25, 27)"

    def download(self):
        """Wait for the one file that is being saved, and take it out of the browser's folder."""

        def finished():
            files = list(self.downloads.iterdir())
            return (
                len(files) == 1
                and files[0].suffix == ".json"
                and files[0].read_bytes().endswith(b"}")
                and files[0]
            )

        file = until(finished)
        return file.move(self.downloads.with_name(f"{time.monotonic_ns()}-{file.name}"))

    def faults(self):
        """What the accessibility checker finds, of any weight."""
        if not self.run("return 'axe' in window"):
            self.run(AXE.read_text("utf-8"))
        found = self.driver.execute_async_script(
            "axe.run({resultTypes: ['violations']}).then((r) => arguments[0](JSON.stringify(r.violations)))"
        )
        return [(one["id"], one["impact"], one["nodes"][0]["html"]) for one in json.loads(found)]

    def tidy(self):
        """Forget what the page stored, and leave one empty tab."""
        self.run("if (location.protocol !== 'about:') localStorage.clear()")
        for handle in self.driver.window_handles[1:]:
            self.driver.switch_to.window(handle)
            self.driver.close()
        self.driver.switch_to.window(self.driver.window_handles[0])
        self.driver.get("about:blank")
