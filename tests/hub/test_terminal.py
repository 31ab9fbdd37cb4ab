"""`hf:org/name` in the terminal and in Python, against a loopback Hub."""

import json
import os
import signal
import socketserver
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from huggingface_hub import constants

import paramlens
from paramlens.hosts.terminal.main import main
from paramlens.sources.links import from_params, to_params
from paramlens.sources.locate import load
from tests.checkpoints import torch_files
from tests.checkpoints.files import CONFIG, TOTAL, llama, llama_gguf, write_gguf
from tests.checkpoints.files import write_safetensors as write

from .fake_hub import COMMIT, GIGANTIC, TOKEN, FakeHub, Repo, refusal, serving, small_llama

DISABLED = "Access to this resource is disabled."


def refused(source):
    with pytest.raises(paramlens.ModelError) as caught:
        paramlens.count(source)
    return str(caught.value)


def cache(tmp_path):
    """As huggingface_hub lays it out."""
    root = tmp_path / "hub" / "models--org--small"
    write(root / "snapshots" / COMMIT / "model.safetensors", llama(), CONFIG)
    (root / "refs").mkdir()
    (root / "refs" / "main").write_text(COMMIT)


@pytest.mark.parametrize("source", ["hf:org/small", "https://huggingface.co/org/small/tree/main"])
def test_a_model_is_counted_from_three_small_requests(hub, source, capsys):
    assert main(["count", source, "--json"]) == 0
    printed = capsys.readouterr()
    assert (json.loads(printed.out)["stored"], printed.err) == (TOTAL, "")
    assert sorted(path for path, _ in hub.asked if "/stored/" not in path) == [
        "/api/models/org/small/revision/main",
        f"/org/small/resolve/{COMMIT}/config.json",
        f"/org/small/resolve/{COMMIT}/model.safetensors",
    ]


def test_a_hundred_gigabytes_cost_one_range(hub):
    hub.repos["org/large"] = Repo({"model.safetensors": GIGANTIC})
    assert paramlens.count("hf:org/large").total == 50_000_000_000
    assert hub.sent < 140_000


def test_the_result_is_that_of_the_same_files_on_disk(hub, tmp_path):
    on_disk = write(tmp_path / "model.safetensors", llama(), CONFIG)
    hub.repos["org/small"].files["model.safetensors"] = on_disk.read_bytes()
    assert paramlens.count("hf:org/small").as_dict() == paramlens.count(on_disk).as_dict()
    assert from_params(to_params(load("hf:org/small"))).title == "org/small"


@pytest.mark.parametrize("has_lists", [True, False])
def test_shards_are_all_read_and_a_missing_one_is_named(hub, has_lists):
    hub.repos["org/shards"] = repo = small_llama(shards=15)
    hub.interfere = lambda path: not has_lists and "/api/" in path and refusal(404)
    assert paramlens.count("hf:org/shards").stored == TOTAL
    del repo.files["model-00014-of-00015.safetensors"]
    count = paramlens.count("hf:org/shards")
    assert count.partial
    assert count.checkpoint["missing"] == ["model-00014-of-00015.safetensors"]


def test_a_revision_and_a_folder_are_followed(hub):
    files = {f"text encoder/{name}": held for name, held in small_llama().files.items()}
    hub.repos["org/pr"] = Repo(files | {"model.safetensors": GIGANTIC}, revision="refs/pr/3")
    assert paramlens.count("hf:org/pr/text encoder@refs/pr/3").stored == TOTAL
    assert 'has no revision "main"' in refused("hf:org/pr")


def test_one_gguf_is_chosen_from_many_and_its_long_header_is_followed(hub, tmp_path):
    def tokens(writer):
        writer.add_token_list([f"token{n}" for n in range(30_000)])

    files = {
        f"m-{kind}.gguf": write_gguf(tmp_path / kind, llama_gguf(kind), tokens).read_bytes()
        for kind in ("Q4_K", "Q8_0")
    }
    hub.repos["org/gguf"] = Repo(files)
    assert "m-Q8_0.gguf" in " ".join(paramlens.count("hf:org/gguf").notes)
    for source in ("hf:org/gguf:q8_0", "hf:org/gguf/m-Q8_0.gguf"):
        count = paramlens.count(source)
        assert (count.total, count.checkpoint["storage"]["ffn"]["bits"]) == (TOTAL, 8.5)
    assert '"m-Q4_K.gguf" and "m-Q8_0.gguf"' in refused("hf:org/gguf:Q2_K")


def test_a_repository_with_only_a_pytorch_file_is_counted(hub):
    hub.repos["org/old"] = Repo({"pytorch_model.bin": torch_files.saved(torch_files.nanogpt())})
    assert paramlens.count("hf:org/old").total == torch_files.TOTAL


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({}, "no safetensors, GGUF or PyTorch"),
        ({"pytorch_model.bin": b"\x80\x02pickled"}, "a pickle"),
        ({"model.safetensors": b""}, "empty"),
    ],
)
def test_without_readable_weights_the_config_counts_and_says_so(hub, files, note):
    hub.repos["org/old"] = Repo({"config.json": json.dumps(CONFIG).encode()} | files)
    count = paramlens.count("hf:org/old")
    assert (count.total, count.stored) == (TOTAL, None)
    assert note in " ".join(count.notes)


@pytest.mark.parametrize(
    ("source", "reply", "cause"),
    [
        ("hf:org/nothing", None, "missing or private. Check the spelling"),
        ("hf:org/nothing", refusal(404), "missing or private"),
        ("hf:org/empty", None, "no such file here"),
        ("hf:org/small/other.gguf", None, 'has no "other.gguf"'),
        ("hf:org/small", refusal(429, RateLimit='"resolvers";r=0;t=42'), "again in 42 s"),
        ("hf:org/small", refusal(429, **{"Retry-After": "7"}), "again in 7 s"),
        ("hf:org/small", refusal(429), "rate limit"),
        ("hf:org/small", refusal(503), "fault of its own (HTTP 503)"),
        ("hf:org/small", (200, {"Content-Type": "text/html"}, b"<p>", 3), "sent a web page"),
        ("hf:org/small", refusal(402, "EgressLimitReached"), "download limit"),
        ("hf:org/small", refusal(403, **{"X-Error-Message": DISABLED}), "has disabled access"),
        ("hf:org/small", refusal(403, **{"X-Error-Message": "No room"}), 'It says: "No room"'),
        ("hf:org/small@v1/sub", None, 'write "hf:org/small/sub@v1"'),
        ("hf:org/small", refusal(451), "refused to send"),
        ("hf:org/small", refusal(401, **{"X-Error-Message": "Invalid credentials"}), "your token"),
        ("hf:org/small", refusal(302, Location="/round"), "redirects in a circle"),
        ("hf:org/small/model.safetensors", (206, {}, b"x", 1), "which range"),
    ],
)
def test_each_failure_is_one_line_of_its_own(hub, capsys, source, reply, cause):
    hub.interfere = lambda path: reply
    assert main(["count", source]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_rate_limit_on_one_shard_is_not_taken_for_a_missing_shard(hub):
    hub.repos["org/shards"] = small_llama(shards=15)
    hub.interfere = lambda path: "00002-of" in path and refusal(429)
    assert "rate limit" in refused("hf:org/shards")
    assert not any("00015-of" in path for path, _ in hub.asked)


def test_with_only_the_lists_rate_limited_the_usual_names_are_tried(hub):
    hub.repos["org/odd"] = Repo({"odd.safetensors": GIGANTIC})
    hub.interfere = lambda path: "/api/" in path and refusal(429)
    assert paramlens.count("hf:org/small").stored == TOTAL
    assert "rate limit" in refused("hf:org/odd")


def test_a_passing_fault_is_tried_again(hub):
    faults = [refusal(502)]
    hub.interfere = lambda path: "/stored/" in path and faults and faults.pop()
    assert paramlens.count("hf:org/small").stored == TOTAL


def test_a_server_that_ignores_ranges_is_stopped(hub):
    hub.repos["org/small"].files["model.safetensors"] = GIGANTIC
    hub.ignores_ranges = True
    message = refused("hf:org/small")
    assert "ignores range requests" in message
    assert hub.sent < 50_000_000  # No more than the sockets' buffers hold.
    assert paramlens.count(message.split('"')[-2]).total == TOTAL


def test_a_token_opens_a_gated_model_and_never_reaches_the_storage_host(hub, monkeypatch):
    hub.repos["meta-llama/Llama-3.2-1B"] = small_llama(gated=True)
    source = "hf:meta-llama/Llama-3.2-1B"
    assert "is gated" in refused(source)
    assert "set HF_TOKEN. Or count the preset llama-3.2-1b" in refused(source)
    monkeypatch.setenv("HF_TOKEN", "hf_another")
    assert "no access yet" in refused(source)
    monkeypatch.setenv("HF_TOKEN", "hf_sécret")
    assert "cret" not in refused(source)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    assert paramlens.count(source).stored == TOTAL
    (to_storage,) = (headers for path, headers in hub.asked if "/stored/" in path)
    assert "authorization" not in to_storage


def test_a_saved_login_opens_a_private_model(hub, tmp_path):
    hub.repos["org/ours"] = small_llama(private=True)
    assert "missing or private" in refused("hf:org/ours")
    (tmp_path / "token").write_text(TOKEN)
    assert paramlens.count("hf:org/ours").stored == TOTAL


def test_a_proxy_is_used(hub, monkeypatch):
    proxy = FakeHub({"org/behind": small_llama()})
    with serving(proxy) as address:
        monkeypatch.setenv("HTTP_PROXY", address)
        assert paramlens.count("hf:org/behind").stored == TOTAL
    assert hub.asked == []


def test_cached_files_are_not_fetched_again(hub, tmp_path):
    cache(tmp_path)
    assert paramlens.count("hf:org/small").stored == TOTAL
    assert len(hub.asked) == 1


def test_offline_the_cache_serves_and_says_so(hub, monkeypatch, tmp_path):
    with serving(hub) as gone:
        monkeypatch.setenv("HF_ENDPOINT", gone)
    assert "You may be offline" in refused("hf:org/small")
    cache(tmp_path)
    count = paramlens.count("hf:org/small")
    assert count.stored == TOTAL
    assert "local Hub cache" in count.notes[-1]


def test_offline_mode_asks_for_nothing(hub, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "HF_HUB_OFFLINE" in refused("hf:org/small")
    cache(tmp_path)
    assert paramlens.count(f"hf:org/small@{COMMIT}").stored == TOTAL
    assert hub.asked == []


def test_a_silent_server_is_given_up_on(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 0.1)
    over = threading.Event()
    hub.interfere = lambda path: over.wait() and None
    assert "stopped answering" in refused("hf:org/small")
    over.set()


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nX: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_server_that_trickles_is_given_up_on(hub, monkeypatch, start):
    over = threading.Event()

    class Trickle(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(ConnectionError):
                self.request.sendall(start)
                while not over.wait(0.02):
                    self.request.sendall(b"x")

    with socketserver.TCPServer(("127.0.0.1", 0), Trickle) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_address[1]}")
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.2")
        try:
            assert "too slowly" in refused("hf:org/small")
        finally:
            over.set()


@pytest.mark.parametrize(("seconds", "status"), [("20.5", 0), ("soon", 2)])
def test_a_timeout_may_be_a_fraction_and_must_be_a_number(hub, seconds, status):
    done = subprocess.run(
        [sys.executable, "-m", "paramlens", "count", "hf:org/small"],
        env=os.environ | {"HF_HUB_DOWNLOAD_TIMEOUT": seconds, "HF_HUB_ETAG_TIMEOUT": "2.5"},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "number of seconds" in done.stderr) == (status, bool(status))


def test_a_listed_config_that_is_not_found_is_mentioned(hub):
    hub.interfere = lambda path: path.endswith("config.json") and refusal(404, "EntryNotFound")
    assert '"config.json" is listed' in paramlens.count("hf:org/small").notes[0]


def test_a_repository_without_weights_points_to_its_branches(hub):
    hub.repos["org/exl2"] = repo = Repo({"README.md": b"Pick one"}, branches=("6_5", "4_0"))
    hint = 'it has "4_0" and "6_5". Write "hf:org/exl2@4_0"'
    assert hint in refused("hf:org/exl2")
    repo.files["config.json"] = json.dumps(CONFIG).encode()
    assert hint in paramlens.count("hf:org/exl2").notes[0]


def test_progress_is_shown_on_a_terminal_and_wiped(hub, monkeypatch, capsys):
    hub.repos["org/shards"] = small_llama(shards=15)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    paramlens.count("hf:org/shards")
    shown = capsys.readouterr().err
    assert "file 12 of 15" in shown
    assert shown.endswith(" \r")


@pytest.mark.skipif(os.name == "nt", reason="no SIGINT")
def test_ctrl_c_ends_it_while_a_request_hangs(hub):
    reached, over = threading.Event(), threading.Event()
    hub.interfere = lambda path: reached.set() or (over.wait() and None)
    with subprocess.Popen(
        [sys.executable, "-m", "paramlens", "count", "hf:org/small"],
        env=os.environ | {"HF_HUB_DOWNLOAD_TIMEOUT": "600"},
        stderr=subprocess.PIPE,
        # A test run in the background would pass on that it ignores the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert reached.wait(60)
            process.send_signal(signal.SIGINT)
            assert (process.wait(60), process.stderr.read()) == (130, b"")
        finally:
            over.set()


def test_other_commands_take_a_hub_model(hub, capsys):
    assert main(["compare", "hf:org/small", "hf:org/small:tied=0", "--json"]) == 0
    totals = [model["total"] for model in json.loads(capsys.readouterr().out)["models"]]
    assert totals == [TOTAL, 1_344_768]


def test_a_preset_imports_no_client():
    code = "import sys, paramlens; paramlens.count('gpt2'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "paramlens.hosts.python" in loaded
    assert "hub" not in loaded
