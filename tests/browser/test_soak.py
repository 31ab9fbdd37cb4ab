"""Memory over a long session."""

import sys

import pytest

from benchmarks.processes import renderer_megabytes

UPDATE = """async ([from, to]) => {
    const field = document.querySelector("input[name=vocab]");
    const total = document.querySelector("[data-total]");
    let drawn;
    const observer = new MutationObserver(() => drawn());
    observer.observe(total, { attributeFilter: ["data-total"] });
    for (let value = from; value < to; value++) {
        field.value = value;
        field.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((resolve) => { drawn = resolve });
        // Long enough for the panels to be drawn too.
        if (value % 200 === 0) await new Promise((resolve) => setTimeout(resolve, 200));
    }
    observer.disconnect();
}"""


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_memory_is_flat_over_ten_thousand_updates(visitor, page, browser):
    visitor.open()
    visitor.panel("explain")
    visitor.panel("picture")
    tools = page.context.new_cdp_session(page)

    def after(start, end):
        page.evaluate(UPDATE, [start, end])
        visitor.sees("gpt2", vocab=end - 1)
        page.wait_for_timeout(4000)
        tools.send("HeapProfiler.collectGarbage")
        return {
            "nodes": tools.send("Memory.getDOMCounters")["nodes"],
            "script": tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6,
            "process": renderer_megabytes(browser, "RssAnon"),  # Python's memory is in this.
        }

    before, later = after(20_000, 22_000), after(22_000, 32_000)
    print(before, later)
    assert later["nodes"] < before["nodes"] * 1.1
    assert later["script"] < before["script"] + 1
    # One reply that was kept each time would add 80 MB.
    assert later["process"] < before["process"] + 30
