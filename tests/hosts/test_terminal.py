import json
import math
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

COMMAND = Path(sysconfig.get_path("scripts")) / "paramlens"


def run(*arguments, **environment):
    return subprocess.run(
        [COMMAND, *arguments],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
    )


def on_a_terminal(**environment):
    pty = pytest.importorskip("pty")
    reader, writer = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    subprocess.run([COMMAND, "count", "gpt2"], stdout=writer, env=environment, check=True)
    return os.read(reader, 65536).decode()


def test_count_as_json():
    result = json.loads(run("count", "gpt2", "--set", "tied=0", "--json").stdout)
    assert result["total"] == result["active"] == 163_037_184
    assert result["roles"]["head"] == 38_597_376
    assert result["notes"] == []
    assert sum(math.prod(t["shape"]) * t["count"] for t in result["tensors"]) == result["total"]


def test_count_is_plain_when_piped():
    output = run("count", "gpt2", "--set", "vocab=50,257", "--tensors").stdout
    assert "\x1b" not in output
    for expected in ("124,439,808", "50,257 × 768", "shared", "EEEAAA", "layers.*.ffn.up.weight"):
        assert expected in output


def test_count_is_coloured_on_a_terminal_unless_asked_not_to_be():
    assert "\x1b[38;5;" in on_a_terminal()
    assert "\x1b" not in on_a_terminal(NO_COLOR="1")


def test_an_ascii_console_gets_the_count():
    assert "124,439,808" in run("count", "gpt2", PYTHONIOENCODING="ascii").stdout


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_narrow_console_gets_signs_that_it_has(encoding):
    environment = {**os.environ, "PYTHONIOENCODING": encoding}
    raw = subprocess.check_output([COMMAND, "explain", "gpt2", "85M"], env=environment)
    output = raw.decode(encoding)
    assert "-38,597,376" in output
    assert "50,257 x 768" in output.replace("×", "x")
    assert not {"?", "\\"} & set(output)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs Linux's full device")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export gpt2 > /dev/full", "no space left"),
        ("--help > /dev/full", "no space left"),
        ("count gpt2 >&-", "standard output: it is closed"),
        ("count - <&-", "standard input: it is closed"),
        ("count - 0> /dev/null", "standard input"),
        ("count gpt5 2>&-", ""),
        ("count gpt5 2> /dev/full", ""),
    ],
)
def test_a_stream_that_fails_is_a_refusal(line, cause):
    done = subprocess.run(["sh", "-c", f'"$0" {line}', COMMAND], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert done.stderr.count("\n") == bool(cause)


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe as another error")
def test_a_reader_may_leave_early():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([COMMAND, "models"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such name")
def test_control_characters_are_shown_and_not_obeyed(tmp_path):
    file = tmp_path / "a\x1b[1m\x1b]0;b\x07\rc.json"
    file.write_text(json.dumps({"model_type": "gpt2", "remark": "\x9b2J"}))
    assert (
        r"a\u001b[1m\u001b]0;b\u0007\u000dc" in run("design", "--budget=9M", "--like", file).stdout
    )
    exported = run("export", file).stdout
    assert "\x9b" not in exported
    assert json.loads(exported)["remark"] == "\x9b2J"


def test_models():
    listed = json.loads(run("models", "--json").stdout)
    assert {"name": "gpt2-xl", "title": "GPT-2 XL", "total": 1_557_611_200}.items() <= listed[
        3
    ].items()
    assert "llama" in [family["model_type"] for family in json.loads(run("types", "--json").stdout)]
    assert "354,823,168" in run("models").stdout


def test_sweep():
    result = json.loads(run("sweep", "gpt2", "layers", "--to", "12", "--json").stdout)
    first, *_, last = result["points"]
    assert (first["value"], first["roles"]["attention"]) == (0, 0)
    assert (last["value"], last["total"]) == (12, 124_439_808)
    assert "vocabulary of 109,727" in run("sweep", "gpt2", "vocab").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["count", "gpt5"], "gpt5"),
        (["count", "gpt2", "--set", "width=770"], "768"),
        (["count", "gpt2", "--set", "width"], "key=value"),
        (["count", "gpt2", "--set", "vocab=a\nb\x1b[31m", "--set", "layers=-1"], "negative"),
        (["count"], "SOURCE"),
        (["design", "--budget", "1T", "--set", "heads=131072"], "free heads"),
        (["sweep", "gpt2", "colour"], "colour"),
        (["build", "--out", __file__], "is a file"),
    ],
)
def test_a_refusal_is_one_line_and_exit_2(arguments, cause):
    done = run(*arguments)
    assert done.returncode == 2
    assert cause in done.stderr
    assert done.stderr.removesuffix("\n").isprintable()


def test_counting_imports_only_the_standard_library():
    script = "import paramlens.hosts.terminal.main as m; m.main(['count', 'gpt2'])"
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2] / "pycore")}
    assert subprocess.run([sys.executable, "-S", "-c", script], env=environment).returncode == 0
