"""A checkpoint in links, the page's views and the terminal."""

import binascii
import json
import subprocess
import sys
import zlib

import pytest

import paramlens
from paramlens.hosts.page.engine import resolve
from paramlens.hosts.page.panels import Options, draw_panel
from paramlens.hosts.page.view import complete_view
from paramlens.hosts.terminal.main import main
from paramlens.sources.links import from_params, to_link, to_params
from paramlens.sources.locate import load

from .files import CONFIG, TOTAL, VOCAB, WIDTH, changes, llama, write_safetensors

RELEASED = (
    "1.eNq9k1Fu4yAQhq9SzeMKWTZxvK4P0KfeILIQjYeEDQYXcKO0Wmnv0Bv2JAt247pRKkVbZV_QgP75vxkYXmDLHVsbLe"
    "QGKm97JOClVwgVHExvb-4Vb_nNeovrXWek9kBAGNtyHwSOC_SonbEuHkuFDqqMgJPPIZ8Wt9ltmQe_d0lFKYFWOid1YK"
    "1qAtr4mBJDL7GBSnDlQgXW9H4Q6V6puN1H1SoEntsDw_YhkfqJCYuPQFYLWo9LQN8tKJCMlgQeeiHQAhktQn0QVKBatk"
    "XeJHuUm60fklNCl0U9i6JNVgSbYlHmKYGjFmImfHi1pkGVhGKwYd7sQpf_ZjvkssGniV2fEhQ_oHXJj9Bz13s2bHV4gw"
    "_aSBpWeqSkNJ8xon40Tt_-vGbn3FvVJY3Za9ZZ8-uTN1lmtJ5FR8aS5rQsZxQh9AWQDfd4Agm279c1Rd-E9N1VEZ1xnn"
    "EfRttLo6_2Jg6ViBid7E7aiTM-IqZowiyy9CedgaY6L6aZM0MwNfSZRgua5fm3aI__lfZ0vZv8cgKOfz-O3rkBgLr-_R"
    "fNAq6M.1.eNpVjs1uwkAMBt_F5z1ASnLItRIn-gQIrUz2U2OxP2jjBQLqu3eB9NDreOzxgzgPoygGLRkT9XvaeQ68Tfm"
    "Ty8R-90UHQ6M4h2gnuYP6pu0MSVTkACesWHi7bgwFvtlzmkQlRYtwhHMSv-vhblOHycFbnc_VJv_skKFYgmVVxNfKCHb"
    "V3rz50vU8I1favOkJs72wL_izK1eBvabs_jU1Fxi6pIGPy48fzernF35TVtA"
)


@pytest.fixture
def path(tmp_path):
    tensors = llama() | {
        "lm_head.weight": ("F16", VOCAB, WIDTH),
        "rotary_emb.inv_freq": ("F32", 32),
    }
    config = CONFIG | {"_name_or_path": "/home/someone/secret"}
    return write_safetensors(tmp_path / "secret" / "model.safetensors", tensors, config)


def inflated(text):
    return zlib.decompress(binascii.a2b_base64(text.replace("-", "+").replace("_", "/") + "=="))


def test_a_released_link_keeps_its_meaning():
    count = paramlens.Count(from_params({"checkpoint": RELEASED}))
    assert (count.total, count.stored) == (TOTAL, 1_344_800)
    assert changes(count) == {"buffers": -32, "tied_copy": -81_920}


def test_a_link_carries_the_whole_result_and_no_path(path):
    model = load(path)
    params = to_params(model)
    assert paramlens.Count(from_params(params)).as_dict() == paramlens.Count(model).as_dict()
    _, contents, _, config = params["checkpoint"].split(".")
    assert b"secret" not in inflated(contents) + inflated(config)
    assert len(to_link(model)) < 1000


def test_a_changed_setting_sets_the_checkpoint_aside_until_it_is_undone(path):
    assert "stored" not in paramlens.count(path, layers=3).as_dict()
    changed = from_params(to_params(load(path).replace({"layers": 3})))
    assert changed.checkpoint is None
    assert draw_panel(changed, Options("checkpoint"))["body"] == ""
    assert changed.replace({"layers": 2}).checkpoint.stored == 1_344_800


@pytest.mark.parametrize(
    "text", ["", "1.", "2.abc", "1.é", RELEASED[:90], RELEASED[:-9], RELEASED.rsplit(".", 2)[0]]
)
def test_a_damaged_link_is_refused_and_the_page_falls_back(text):
    model, problems = resolve({"checkpoint": text}, {}, [])
    assert (model.name, problems[0].key) == ("gpt2", "checkpoint")
    assert "link" in problems[0].message


@pytest.mark.parametrize(
    ("field", "value"), [(3, -1), (3, 1.5), (2, [2**80] * 9), (7, "x"), (0, "a\n")]
)
def test_a_link_with_impossible_rows_is_refused(field, value):
    _, text, config = RELEASED.split(".", 2)
    contents = json.loads(inflated(text))
    contents["rows"][0][field] = value
    text = binascii.b2a_base64(zlib.compress(json.dumps(contents).encode())).decode()
    with pytest.raises(paramlens.ModelError, match="damaged"):
        from_params({"checkpoint": f"1.{text}.{config}"})


@pytest.mark.parametrize("config", [CONFIG, None])
def test_names_from_a_file_stay_text(tmp_path, capsys, config):
    tensors = llama() | {"<img src=x>\x1b[2J~": ("F16", 3, 3)}
    path = write_safetensors(tmp_path / "model.safetensors", tensors, config)
    drawn = json.dumps([complete_view(load(path)), draw_panel(load(path), Options("checkpoint"))])
    assert "&lt;img src=x&gt;" in drawn
    assert "<img" not in drawn
    main(["count", str(path), "--tensors"])
    assert "<img src=x>?[2J~" in capsys.readouterr().out


def test_the_command_prints_the_bridge_and_the_bytes(path, capsys):
    main(["count", str(path)])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    start = lines.index("Stored values 1,344,800")
    assert lines[start + 1 : start + 6] == [
        "Masks and other buffers −32",
        "rotary_emb.inv_freq: 32",
        "A second copy of a tied table −81,920",
        "lm_head.weight: 320 × 256",
        "Parameters 1,262,848",
    ]
    assert "F Feed-forward 786,432 1.6 MB 16 F16" in lines


def test_counting_a_preset_loads_no_reader():
    code = "import sys, paramlens.hosts.page.engine; paramlens.count('gpt2'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "paramlens.hosts.python" in loaded
    assert "checkpoints" not in loaded
