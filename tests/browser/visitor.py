from playwright.sync_api import expect

import paramlens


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

    def panel(self, name):
        """Scroll to a panel, and wait until it is drawn for the state on screen."""
        panel = self.locator(f"[data-panel={name}]")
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
