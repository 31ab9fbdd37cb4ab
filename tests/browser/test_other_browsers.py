"""The main flows in Firefox and WebKit: hosted, from a file and in a sandboxed frame."""

import json

import pytest
from selenium.common.exceptions import StaleElementReferenceException, TimeoutException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

import paramlens
from paramlens.hosts.page.panels import PANELS as FEATURES
from scripts import ROOT, other_browsers
from scripts.serving import files_in, serving
from scripts.views import build_sample_site
from tests.checkpoints.files import CONFIG, TOTAL, llama, write_safetensors
from tests.samples import LLAMA, LLAMA_TOTAL

pytestmark = pytest.mark.full
PANELS = {
    "picture": "Token table",
    "overview": "hold a median",
    "compare": "Exact differences",
    "sweep": "pass half",
    "design": "shapes within",
    "costs": "of memory",
    "export": "GPT2LMHeadModel",
    "explain": "The number that you saw",
}


class Reader:
    """Like Visitor, through WebDriver."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.get("about:blank")
        self.driver.get(address)

    def until(self, script, *arguments):
        wait = WebDriverWait(self.driver, 60, 0.1, [StaleElementReferenceException])
        try:
            return wait.until(lambda driver: driver.execute_script(f"return {script}", *arguments))
        except TimeoutException:
            said = "return [...document.querySelectorAll('.alert')].map((e) => e.textContent)"
            pytest.fail(f"Never so: {script} {arguments} {self.driver.execute_script(said)}")

    def find(self, selector):
        element = self.until("document.querySelector(arguments[0])", selector)
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", element)
        return element

    def go(self, name):
        self.until("document.documentElement.dataset.at")
        place = FEATURES[name].section
        self.find(f".dock [data-goes={'explore' if place == 'total' else place}]").click()
        if place != "explore":
            self.find(f"main [data-goes={name}]").click()
        return self.find(f"[data-panel={name}]")

    def type(self, selector, text):
        field = self.find(selector)
        field.click()
        self.driver.execute_script("arguments[0].select()", field)
        field.send_keys(text)

    def sees_total(self, total):
        self.until("!!document.querySelector(arguments[0])", f"[data-total='{total}']")

    def sees(self, model, **settings):
        self.sees_total(paramlens.count(model, **settings).total)

    def reads(self, selector, words):
        self.until(
            "document.querySelector(arguments[0])?.textContent.includes(arguments[1])",
            selector,
            words,
        )

    def photograph(self, name):
        path = ROOT / f"test-results/browsers/{self.driver.name}-{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        self.driver.save_screenshot(str(path))


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def reader(request):
    with getattr(other_browsers, request.param)() as driver:
        driver.set_window_size(1280, 960)
        yield Reader(driver)


@pytest.fixture(params=["hosted", "file", "sandboxed"])
def visit(request, reader, site, dist):
    """Opens a page in one of the places that people put it."""
    frame = "<!doctype html><iframe sandbox='allow-scripts' width=1100 height=700></iframe>"
    with serving({"/post.html": frame.encode()}) as blog:

        def open_page(name):
            if request.param != "sandboxed":
                return reader.open(
                    (site if request.param == "hosted" else f"{dist.as_uri()}/") + name
                )
            reader.open(f"{blog.address}/post.html")
            frame = reader.find("iframe")
            reader.driver.execute_async_script(
                "const [e, src, done] = arguments; e.onload = () => done(); e.src = src",
                frame,
                site + name,
            )
            return reader.driver.switch_to.frame(frame)

        yield open_page


def test_an_embedded_picture_stretches_to_its_frame(reader, site):
    frame = f'<iframe src="{site}embed.html#view=picture" width=800 height=1300></iframe>'
    with serving({"/post.html": frame.encode()}) as blog:
        reader.open(f"{blog.address}/post.html")
        reader.driver.switch_to.frame(reader.find("iframe"))
        reader.reads(".picture", "Token table")
        reader.until("Math.abs(document.querySelector('[data-height]').offsetHeight - 1295) <= 5")
        reader.until("document.querySelector('.picture svg').getBoundingClientRect().width < 800")
        reader.driver.switch_to.default_content()
        reader.until("!document.querySelector('iframe').scrollIntoView()")
        reader.photograph("embedded-picture")


@pytest.mark.parametrize("name", ["index.html", "paramlens.html", "embed.html"])
def test_switch_type_slide_and_be_refused(reader, visit, name):
    visit(name)
    reader.sees("gpt2")
    reader.find("[name=model][value=gpt2-medium]").click()
    reader.find("[name=tied]").click()
    reader.sees("gpt2-medium", tied=0)
    reader.type("[name=vocab]", "256k")
    reader.sees("gpt2-medium", tied=0, vocab=256_000)
    reader.find("[type=range][name=vocab]").send_keys(Keys.END)
    reader.sees("gpt2-medium", tied=0, vocab=1_000_000)
    reader.type("[name=width]", f"770{Keys.ENTER}")
    reader.reads("[role=alert]", "must divide")


def test_a_link_every_panel_and_a_config(reader, visit):
    visit("index.html#model=gpt2&layers=6")
    reader.sees("gpt2", layers=6)
    for name, words in PANELS.items():
        reader.go(name)
        reader.reads(f"[data-panel={name}]", words)
    reader.type("[data-option='explain.number']", "81912576")
    reader.reads("[data-panel=explain] .answer", "81,912,576")
    reader.find(".dock [data-picks]").click()
    reader.type(".picker textarea", json.dumps(LLAMA))
    reader.find(".picker [data-action=text]").click()
    reader.sees_total(LLAMA_TOTAL)


def test_back_share_and_a_checkpoint(reader, site, tmp_path):
    reader.open(site)
    reader.until("document.documentElement.dataset.at")
    reader.find(".dock [data-picks]").click()
    reader.find(".picker a[href='#model=llama-3-8b']").click()
    reader.sees("llama-3-8b")
    reader.driver.back()
    reader.sees("gpt2")
    reader.find("[data-shares=bar]").click()
    reader.reads("[data-share=snippet]", "<iframe")
    reader.until("document.querySelector('[data-share=image]').naturalWidth > 0")
    reader.photograph("share")
    reader.find("[data-close]").click()
    path = write_safetensors(tmp_path / "model.safetensors", llama(), CONFIG)
    reader.find(".dock [data-picks]").click()
    reader.find(".own [type=file]").send_keys(f"{path}\n{path.with_name('config.json')}")
    reader.sees_total(TOTAL)
    reader.go("checkpoint")
    reader.reads("[data-panel=checkpoint]", "Bytes on disk")


def test_a_linked_section_opens_and_a_reload_keeps_the_place(reader, site):
    drawn = "document.querySelector('[data-panel=costs]').ariaBusy === 'false'"
    reader.open(f"{site}#model=gpt2&view=costs")
    reader.until(drawn)
    reader.driver.execute_script("scrollTo(0, 200)")
    reader.driver.refresh()
    reader.until(f"{drawn} && Math.abs(scrollY - 200) < 3")
    for name in PANELS:
        reader.go(name)
        reader.reads(f"[data-panel={name}]", PANELS[name])
        reader.photograph(name)


def test_a_figure_in_a_post(reader, tmp_path):
    build_sample_site(tmp_path)
    inside = "document.querySelector('.paramlens > div').shadowRoot?.querySelector(arguments[0])"
    with serving(files_in(tmp_path, "/")) as server:
        reader.open(f"{server.address}/posts/small-models.html")
        reader.until(inside, "[data-alive] [data-setting=tied]").click()
        reader.until(f"{inside}.textContent === '163,037,184'", ".total strong")
