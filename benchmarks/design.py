"""The search for a budget in the browser, from a typed budget to the shapes on the page."""

from collections.abc import Iterator
from statistics import median

from scripts import DIST
from scripts.chromium import launched

from .results import Result

MODELS = ("gpt2", "llama-3-8b", "deepseek-v3", "qwen3.5-397b-a17b", "llama-4-maverick",
          "gemma-4-e2b", "gemma-4-26b-a4b")  # fmt: skip
"""The two that most people follow, and those that take longest to count."""
BUDGETS = ("5M", "50M", "150M", "500M", "1B", "1.5B", "3B", "8B", "30B", "90B", "400B", "1T")
TIME_BUDGETS = """async (budgets) => {
  const panel = document.querySelector("[data-panel=design]");
  const field = panel.querySelector("[data-option='design.budget']");
  const times = [];
  for (const budget of budgets) {
    const drawn = new Promise((resolve) => new MutationObserver(() => {
      if (panel.querySelector("[role=status]")?.textContent.includes(` ${budget} p`)) resolve();
    }).observe(panel, { subtree: true, childList: true, characterData: true }));
    const start = performance.now();
    field.value = budget;
    field.dispatchEvent(new Event("change", { bubbles: true }));
    const late = new Promise((_, reject) => setTimeout(reject, 30_000, `No design for ${budget}`));
    await Promise.race([drawn, late]);
    times.push(performance.now() - start);
  }
  return times;
}"""


def measure() -> Iterator[Result]:
    with launched() as browser:
        page = browser.new_page()
        for name in MODELS:
            page.goto("about:blank")
            page.goto(f"{(DIST / 'index.html').as_uri()}#model={name}&view=design")
            page.wait_for_selector("[data-panel=design][aria-busy=false]")
            times = page.evaluate(TIME_BUDGETS, BUDGETS)
            detail = f"median {median(times):.0f} ms over {len(times)} budgets"
            yield Result(f"Design, slowest, {name}", max(times), "ms", 300, detail)
