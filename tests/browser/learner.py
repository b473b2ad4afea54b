"""Use the page as a person does: by its labels."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

_SETTLED = """app => new Promise((done) => {
  let since = performance.now();
  const timer = setInterval(() => {
    const loading = app.querySelector("[data-testid=stSkeleton]");
    if (loading || app.dataset.testScriptState !== "notRunning") since = performance.now();
    else if (performance.now() - since > 400) done(clearInterval(timer));
  }, 20);
})"""


class Learner:
    def __init__(self, browser, url, before="", width=1280, height=800, **options):
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.add_init_script(f"performance.setResourceTimingBufferSize(2000); {before}")
        self.page = self.root = context.new_page()
        self.page.set_default_timeout(60_000)
        self.url, self.outside = url, []
        context.on("request", self._watch)

    def _watch(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and (
            address.hostname not in ("127.0.0.1", "localhost") or "leak" in address.path
        ):
            self.outside.append(request.url)

    def open(self, path):
        self.page.goto(self.url + path)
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
        self.root.get_by_test_id("stApp").evaluate(_SETTLED)
        return self

    @property
    def address(self):
        return dict(parse_qsl(urlsplit(self.page.url).query, keep_blank_values=True))

    def part(self, name):
        return self.root.locator(f".st-key-part-{name}")

    def question(self, part, number=1):
        return self.part(part).locator("[class*='st-key-question']").nth(number - 1)

    def sees(self, text, within=None):
        expect(within or self.root.get_by_test_id("stMain")).to_contain_text(text)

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
        self.root.get_by_role("link", name=title, exact=True).click()
        self.settle()

    def answer(self, question, text):
        self.type("Your answer", text, question)
        self.click("Check", question)

    def paste(self, text):
        self.choose("Corpus", "your own text")
        self.type("Paste your own text", text)
        self.click("Count my text")

    def upload(self, files):
        payload = [
            {"name": n, "mimeType": "text/plain", "buffer": data} for n, data in files.items()
        ]
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.root.locator("input[type=file]").set_input_files(payload)
        self.settle()
        self.click("Count my text")

    def download(self, button):
        with self.page.expect_download() as download:
            self.click(button)
        return download.value.path().read_text(encoding="utf-8-sig")

    def bars(self, part="widget"):
        return self.part(part).locator(".vega-embed").first.locator(".mark-text.role-mark text")
