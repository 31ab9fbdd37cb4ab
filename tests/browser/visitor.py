from playwright.sync_api import expect

import paramlens
from paramlens.hosts.page.panels import PANELS


class Visitor:
    """Uses a page, or a frame in it, by the names in the public contract."""

    def __init__(self, page, site, within=None):
        self.page = page
        self.site = site
        self.locator = (within or page).locator
        self.alert = self.locator("[role=alert]")

    def open(self, address=""):
        self.page.goto(self.site + address)

    def follow(self, link):
        self.page.evaluate("(link) => { location.hash = link }", link)

    def field(self, key):
        return self.locator(f"[name={key}]").first

    def slider(self, key):
        return self.locator(f"[type=range][name={key}]")

    def pick(self, model):
        self.locator(f"[name=model][value={model}]").click()

    def go(self, *places):
        for place in places:
            self.locator(f"[data-goes={place}]").first.click()

    def picker(self):
        """Open the model picker, unless it is open. Returns its box."""
        box = self.locator("[data-picker] textarea")
        if not box.is_visible():
            self.locator(".dock [data-picks]").click()
        return box

    def choose(self, text):
        self.picker().fill(text)
        self.picker().press("Enter")

    def panel(self, name):
        """Go to a panel, and wait until it is drawn for the state on screen."""
        panel = self.locator(f"[data-panel={name}]")
        panel.wait_for(state="attached")
        if self.locator(".dock").count():
            self.locator("html[data-at]").wait_for()
            place = PANELS[name].section
            if not panel.is_visible():
                self.go("explore" if place == "total" else place)
            if not panel.is_visible() and place != "explore":
                self.go(name)
        panel.scroll_into_view_if_needed()
        expect(panel).to_have_attribute("aria-busy", "false")
        return panel

    def sees_total(self, total):
        expect(self.locator("[data-total]")).to_have_attribute("data-total", str(total))

    def sees(self, model, **settings):
        self.sees_total(paramlens.count(model, **settings).total)

    def sees_engine(self, state):
        expect(self.locator("html")).to_have_attribute("data-engine", state)

    def hold_the_engine(self):
        """Keep the runtime from arriving. Returns the function that lets it."""
        held = []
        self.page.route("**/wasm-*.js", lambda route: held.append(route))

        def release():
            while not held:
                self.page.wait_for_timeout(20)
            held[0].continue_()

        return release
