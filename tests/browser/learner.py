"""Use the page as a person does: by its labels."""

import re
import time
from urllib.parse import parse_qsl, urlsplit

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# Notes when the page last heard from the learner, spoke to the server and heard from it.
_WATCH = """
performance.setResourceTimingBufferSize(2000);
window.last = { input: -1e9, sent: -1e9, heard: 0 };
for (const kind of ["keydown", "pointerdown", "input"]) {
  addEventListener(kind, () => (last.input = performance.now()), true);
}
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  last.sent = performance.now();
  this.watched ??= !this.addEventListener("message", () => (last.heard = performance.now()));
  return send.call(this, data);
};
"""
_SETTLED = """(app, quiet) => new Promise((done, fail) => {
  const began = performance.now();
  let since = began;
  const timer = setInterval(() => {
    const now = performance.now();
    const busy =
      document.querySelector("[data-testid=stSkeleton], .fetching, [data-said='Saving…']") ||
      app.dataset.testScriptState !== "notRunning" ||
      app.dataset.testConnectionState !== "CONNECTED" ||
      window.ngramTab?.waiting !== false ||  // it is undefined until storage.js has first run
      document.getAnimations().some((each) => each.effect?.target?.matches("details")) ||
      last.sent > last.heard ||
      (last.input > last.sent && now - last.input < 300);  // a control may hold back its value
    if (busy) since = now;
    if (now - Math.max(since, last.heard) > quiet) done(clearInterval(timer));
    if (now - began > 60_000) fail(`Never settled: ${JSON.stringify([last, app.dataset])}`);
  }, 10);
})"""
# A picture holds what other stops of its slider show, too.
_TEXT = """(root) => {
  const copy = root.cloneNode(true);
  copy.querySelectorAll("[style*='display:none'], .stand-in").forEach((each) => each.remove());
  return copy.textContent.replace(/\\s+/g, " ");
}"""


class Learner:
    def __init__(self, browser, url, before="", width=1280, height=800, beside=None, **options):
        """`beside` is a learner in whose browser this is a second tab."""
        if beside:
            context = beside.page.context
        else:
            context = browser.new_context(viewport={"width": width, "height": height}, **options)
            context.add_init_script(_WATCH + before)
        self.page = self.root = context.new_page()
        self.page.set_default_timeout(30_000)
        self.url = url
        self.outside = []
        self.quiet = 60
        context.on("request", self._watch)

    def _watch(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and (
            address.hostname not in ("127.0.0.1", "localhost") or "leak" in address.path
        ):
            self.outside.append(request.url)

    def open(self, path):
        self.page.goto(self.url + path)
        if urlsplit(self.page.url).path.endswith("/join"):
            return self
        if self.page.locator("body > iframe").count():
            self.root = self.page.frame_locator("body > iframe")
        return self.loaded()

    def reload(self):
        self.page.reload()
        return self.loaded()

    def loaded(self):
        self.root.locator(".ours").first.wait_for(state="attached")
        return self.settle()

    def settle(self):
        if not self.url.startswith("file:"):  # a page with no server answers at once
            self.root.get_by_test_id("stApp").evaluate(_SETTLED, self.quiet)
        return self

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

    def part(self, name):
        return self.root.locator(f".st-key-part-{name}")

    def reach(self, part):
        """Scroll to a part that is drawn only once the reader comes near."""
        if self.part(part).locator("[class*='st-key-when-near']").count():
            self.part(part).scroll_into_view_if_needed()
            self.part(part).locator(".ours").first.wait_for(state="attached")
            self.settle()
        return self.part(part)

    def more(self):
        self.press("More: the working, and ways to count")

    def share(self, part):
        if (switch := self.root.get_by_role("switch", name="Share")).count():
            switch.check()
        self.press("Share", self.reach(part))

    def question(self, part, number=1):
        return self.reach(part).locator("[class*='st-key-question']").nth(number - 1)

    def text(self, within=None):
        return (within or self.root.locator("[data-testid=stMain], main").first).evaluate(_TEXT)

    def sees(self, text, within=None):
        wanted = text if isinstance(text, re.Pattern) else re.compile(re.escape(text))
        deadline = time.monotonic() + 30
        while not wanted.search(shown := self.text(within)):
            assert time.monotonic() < deadline, f"{text!r} is not in {shown[:3000]!r}"
            time.sleep(0.05)

    def click(self, name, within=None):
        (within or self.root).get_by_role("button", name=name).first.click()
        self.settle()

    def press(self, text, within=None):
        """For drawers, ticks, choices and tabs."""
        (within or self.root).get_by_text(text, exact=True).filter(visible=True).first.click()
        self.settle()

    def type(self, label, text, within=None):
        field = (within or self.root).get_by_role("textbox", name=label).first
        field.fill(text)
        field.blur()
        self.settle()

    def choose(self, label, option, within=None):
        box = (within or self.root).get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()  # a scroll that ends after the click would shut the list
        self.settle()
        box.click()
        self.root.get_by_role("option", name=option).first.click()
        self.settle()

    def slide(self, label, *keys, within=None):
        for key in keys:
            (within or self.root).get_by_role("slider", name=label).first.press(key)
            self.settle()

    def go(self, title):
        if title in ("Generate", "Uses", "Game", "Present"):
            section = "For teachers" if title == "Present" else "Optional"
            self.root.get_by_test_id("stTopNavSection").filter(has_text=section).last.click()
        title = {"Lesson": "Lesson 1", "Smoothing": "Lesson 2"}.get(title, title)
        self.root.locator("a:visible:not(.stMain *)").filter(
            has_text=re.compile(f"^{title}")
        ).click()
        self.settle()

    def answer(self, question, text):
        self.type("Your answer", text, question)
        self.click("Check", question)

    def paste(self, text):
        self.choose("Corpus", "your own text")
        self.give(text)

    def give(self, text):
        self.root.get_by_role("textbox", name="Paste your own text").fill(text)
        self.click("Count my text")

    def upload(self, files):
        payload = [
            {"name": n, "mimeType": "text/plain", "buffer": data} for n, data in files.items()
        ]
        self.root.locator("input[type=file]").first.set_input_files(payload)
        self.click("Count my text")

    def download(self, button):
        with self.page.expect_download() as download:
            self.click(button)
        return download.value.path().read_text(encoding="utf-8-sig")

    def bars(self, part="widget"):
        return self.part(part).locator(".bars").first.locator(".value")
