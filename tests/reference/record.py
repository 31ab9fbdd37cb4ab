"""Record transformers' facts for the families, and its counts and costs for the plain tests.

Usage: python -m tests.reference.record [MODEL_TYPE ...]
"""

import json
import sys
from pathlib import Path

from paramlens import ModelError
from paramlens.sources.configs import from_config

from . import facts, gpt2_shapes
from .differential import sound_cases
from .draws import rows_by_type

RECORDED = Path(__file__).with_name("recorded")
CASES_PER_TYPE = 12


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def usual_model(model_type):
    """transformers' defaults for the type or, if they leave a size out, a recorded config."""
    try:
        return from_config({"model_type": model_type})
    except ModelError:
        cases = read_lines(RECORDED / f"{model_type}.jsonl")
        return from_config(max(cases, key=lambda case: len(case["roles"]))["config"])


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows))
    print(f"Recorded {len(rows)} cases in {path.name}", flush=True)


def main(model_types):
    from . import modules, real_costs  # They need the facts, and this module.

    # Facts come first, since a family reads them as it is imported.
    for model_type in (*(model_types or rows_by_type()), *facts.CHOSEN_ENCODERS):
        facts.record(model_type)
    for model_type in model_types or rows_by_type():
        cases = sound_cases(model_type, 0, CASES_PER_TYPE)
        write_lines(RECORDED / f"{model_type}.jsonl", cases)
        modules.record(model_type, [case["config"] for case in cases])
        real_costs.record(model_type)
    if not model_types:
        shapes = [gpt2_shapes.random_settings(seed) for seed in range(150)]
        rows = [{"settings": s, "roles": gpt2_shapes.transformers_roles(s)} for s in shapes]
        write_lines(gpt2_shapes.RECORDING, rows)


if __name__ == "__main__":
    main(sys.argv[1:])
