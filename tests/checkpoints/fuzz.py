"""Fuzz a reader: `python -m tests.checkpoints.fuzz READER [libFuzzer's flags]`, of those in CHECKS.

It needs the `fuzz` extra. The seeded property tests run the same checks without it.
"""

import binascii
import json
import sys
import tempfile
import zlib
from pathlib import Path


def check_model(model):
    """Whatever is accepted adds up, draws, and comes back from its link unchanged."""
    from paramlens import Count
    from paramlens.hosts.page.panels import Options, draw_panel
    from paramlens.hosts.page.view import complete_view
    from paramlens.sources.links import from_params, to_params

    count = Count(model)
    assert count.total == sum(tensor.total for tensor in count.tensors) > 0
    if model.checkpoint:
        changes = sum(step.change for step in model.checkpoint.bridge)
        assert model.checkpoint.stored + changes == count.total
    assert Count(from_params(to_params(model))).as_dict() == count.as_dict()
    view = None if model.has_config else complete_view(model)
    json.dumps([view, draw_panel(model, Options("checkpoint"))], ensure_ascii=False).encode()


def check(load):
    """A model, or a refusal of one line. Returns the model, if there is one."""
    from paramlens import ModelError

    try:
        model = load()
    except ModelError as error:
        refusal = str(error)
    else:
        check_model(model)
        return model
    assert refusal.isprintable()
    assert 0 < len(refusal) < 2000
    return None


def check_file(name, data):
    """As it is; then with a config, as the start of a larger file whose lengths can lie more."""
    from .files import CONFIG, read_bytes

    check(lambda: read_bytes({name: data}))
    files = {name: (data, 2**21), "config.json": json.dumps(CONFIG).encode()}
    check(lambda: read_bytes(files, target=name))


def check_safetensors(data):
    """Random edits rarely keep the length right, so it is tried put right too."""
    from .files import framed

    for variant in {data, framed(data[8:])}:
        check_file("model.safetensors", variant)


def check_gguf(data):
    check_file("model.gguf", data)


def check_torch(data):
    check_file("model.pt", data)


def check_pickle(data):
    """Inside a sound zip file, which random edits would otherwise break first."""
    from .torch_files import archive

    check_torch(archive(data))


def check_text(data):
    from paramlens.sources.config_text import from_text

    check(lambda: from_text(data))


def check_link(data):
    from paramlens.sources.links import from_params

    text = binascii.b2a_base64(zlib.compress(data), newline=False).decode()
    check(lambda: from_params({"checkpoint": f"1.{text}"}))


def seeds(folder):
    """Small valid inputs for each check."""
    import gguf
    import numpy as np

    from paramlens.sources.links import to_params

    from ..sources.test_pasted_text import BOOK, CALL, CLASS, NANOTRON, PRINTED
    from . import torch_files
    from .files import header_of, llama, llama_gguf, read_bytes, write_gguf

    def describe(writer):
        writer.add_token_list(["a", "bc", ""])
        writer.add_token_scores([0.5, 1.0, 2.0])
        writer.add_array("nested", [[1, 2], [3]])
        writer.add_expert_count(4)
        writer.add_expert_used_count(2)

    packed = {
        "layers.0.input_layernorm.weight": ("F16", 64),
        "layers.0.q_proj.weight": ("U32", 8, 8),
        "layers.0.q_proj.scales": ("F16", 8, 1),
        "layers.0.up_proj.qweight": ("I32", 8, 8),
        "layers.0.up_proj.qzeros": ("I32", 1, 1),
        "layers.0.up_proj.scales": ("F16", 1, 8),
        "layers.1.experts.down_proj_blocks": ("U8", 2, 2, 1, 16),
        "layers.1.attn.bias": ("U8", 4, 4),
        "lm_head.weight_packed": ("I32", 4, 8),
    }
    headers = [header_of(tensors)[0] for tensors in (llama(layers=1), packed, {"a": ("F32",)})]
    tensors = dict(list(llama_gguf().items())[:4]) | {"blk.0.ffn_up_exps.weight": ("F16", 4, 2, 2)}
    ggufs = [
        write_gguf(folder / "seed.gguf", tensors, describe, endianess=order).read_bytes()[:600]
        for order in gguf.GGUFEndian
    ]
    links = [to_params(read_bytes({"a.safetensors": header}))["checkpoint"] for header in headers]
    texts = [link[2:].replace("-", "+").replace("_", "/") + "==" for link in links]
    contents = [zlib.decompress(binascii.a2b_base64(text)) for text in texts]
    np.savez_compressed(folder / "seed.npz", wte=np.zeros((9, 4)), step=np.zeros(()))
    saved = torch_files.training_checkpoint()
    zipped = [
        torch_files.saved({"a": torch_files.Tensor(2, 3)}),
        (folder / "seed.npz").read_bytes(),
    ]
    (folder / "seed.npz").unlink()
    return {
        "safetensors": headers,
        "gguf": ggufs,
        "link": contents,
        "torch": [*zipped, torch_files.legacy(saved)],
        "pickle": [torch_files.pickled(saved), torch_files.pickled(saved["model"])],
        "text": [text.encode() for text in (BOOK, CALL, CLASS, NANOTRON, PRINTED)],
    }


CHECKS = {
    "safetensors": check_safetensors,
    "gguf": check_gguf,
    "link": check_link,
    "torch": check_torch,
    "pickle": check_pickle,
    "text": check_text,
}


def main():
    import atheris

    with atheris.instrument_imports(include=["paramlens.sources.checkpoints", "paramlens.sources"]):
        import paramlens.checkpoints.link
        import paramlens.checkpoints.notes
        import paramlens.checkpoints.reading  # noqa: F401

    reader, *flags = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for index, seed in enumerate(seeds(Path(folder))[reader]):
            Path(folder, str(index)).write_bytes(seed)
        limits = ["-max_total_time=600", "-max_len=2048", "-timeout=30", "-rss_limit_mb=1500"]
        atheris.Setup([sys.argv[0], *limits, *flags, folder], CHECKS[reader])
        atheris.Fuzz()


if __name__ == "__main__":
    main()
