"""Files as torch.save writes them, without torch."""

import io
import pickle
import sys
import zipfile
from collections import OrderedDict
from math import prod
from types import ModuleType
from unittest.mock import patch


def _rebuild_tensor_v2():
    """Only its name is pickled."""


class FloatStorage:
    def __init__(self, size):
        self.size = size


_rebuild_tensor_v2.__module__, FloatStorage.__module__ = "torch._utils", "torch"


class Tensor:
    def __init__(self, *shape, of=None, start=0, strides=None):
        self.storage = of.storage if of else FloatStorage(prod(shape))
        self.view = start, shape, strides or tuple(prod(shape[n + 1 :]) for n in range(len(shape)))

    def __reduce__(self):
        return _rebuild_tensor_v2, (self.storage, *self.view, False, OrderedDict())


def pickled(value):
    keys = {}

    class Pickler(pickle.Pickler):
        def persistent_id(self, obj):
            if not isinstance(obj, FloatStorage):
                return None
            return "storage", FloatStorage, keys.setdefault(obj, str(len(keys))), "cpu", obj.size

    torch = ModuleType("torch")
    torch.FloatStorage, torch._rebuild_tensor_v2 = FloatStorage, _rebuild_tensor_v2
    with patch.dict(sys.modules, {"torch": torch, "torch._utils": torch}):
        Pickler(stream := io.BytesIO(), 2).dump(value)
    return stream.getvalue()


def archive(raw, *others):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as file:
        for name in ("data.pkl", *others):
            file.writestr(zipfile.ZipInfo(f"model/{name}"), raw)
    return stream.getvalue()


def saved(value):
    return archive(pickled(value))


def legacy(value):
    start = (pickle.dumps(part, 2) for part in (0x1950A86A20F9469CFC6C, 1001, {}))
    return b"".join(start) + pickled(value)


ARGS = {"n_layer": 2, "n_head": 2, "n_embd": 32, "block_size": 16, "bias": False, "vocab_size": 65}
TOTAL = 27_328
"""nanoGPT's own count for ARGS."""


def nanogpt(prefix=""):
    tensors = {"wte": Tensor(65, 32), "wpe": Tensor(16, 32), "ln_f": Tensor(32)}
    layer = {"ln_1": (32,), "attn.c_attn": (96, 32), "attn.c_proj": (32, 32), "ln_2": (32,),
             "mlp.c_fc": (128, 32), "mlp.c_proj": (32, 128)}  # fmt: skip
    tensors |= {f"h.{n}.{name}": Tensor(*shape) for n in (0, 1) for name, shape in layer.items()}
    state = OrderedDict((f"{prefix}transformer.{name}.weight", t) for name, t in tensors.items())
    state[f"{prefix}lm_head.weight"] = Tensor(65, 32, of=tensors["wte"])
    return state


def training_checkpoint():
    optimizer = {"state": {0: {"exp_avg": Tensor(65, 32)}}, "param_groups": [{"lr": 0.1}]}
    return {"model": nanogpt("_orig_mod."), "optimizer": optimizer, "model_args": ARGS}
