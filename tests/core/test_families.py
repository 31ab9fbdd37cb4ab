"""Every family against transformers. `-k "[llama]"` picks one."""

import json

import pytest

from paramlens import ModelError
from paramlens.model.editing import edit
from paramlens.model.registry import find_family, module_names
from paramlens.model.settings import SETTINGS, Number
from paramlens.model.valid_values import nearest, stops
from paramlens.sources.configs import from_config
from tests.reference import facts
from tests.reference.differential import one_key_changes, ours, sound_cases, theirs
from tests.reference.record import CASES_PER_TYPE, RECORDED, read_lines

MODULES = module_names()
LIVE_CASES = 16


@pytest.fixture(params=MODULES)
def family(request):
    name = request.param
    return find_family(name) or find_family(name.replace("_", "-"))


@pytest.fixture
def recorded(family):
    cases = read_lines(RECORDED / f"{family.model_type}.jsonl")
    assert len(cases) == CASES_PER_TYPE
    return cases


def test_counts_match_the_recording(recorded):
    for case in recorded:
        assert {"config": case["config"], **ours(case["config"])} == case


def test_every_setting_can_be_changed(recorded):
    for case in recorded[:4]:
        model = from_config(case["config"])
        for key, value in model.settings.items():
            setting = SETTINGS[key]
            if isinstance(setting, Number):
                others = stops(model, setting)
                others = others[:1] + others[-1:]
            else:
                others = getattr(setting, "options", (0, 1))
            for other in others:
                assert edit(model, {key: other}).settings[key] == other, (key, other)
            if key not in model.blueprint.can_follow:
                assert edit(model, {key: value}).inventory.total == model.inventory.total


def test_no_two_rows_share_a_name(recorded):
    for case in recorded:
        names = [tensor.name for tensor in from_config(case["config"]).inventory.tensors]
        assert len(set(names)) == len(names)


def test_a_million_layers_take_no_more_rows_than_a_thousand(recorded):
    model = from_config(recorded[0]["config"])
    deep, deeper = (
        edit(model, {"layers": nearest(model, SETTINGS["layers"], n)}).inventory
        for n in (1000, 10**6)
    )
    assert len(deeper.tensors) == len(deep.tensors)


def test_each_role_is_a_straight_line_in_the_vocabulary(recorded):
    """The vocabulary chart relies on it."""
    for model in (from_config(case["config"]) for case in recorded):
        if "vocab" in model.settings:
            one, two, many = (model.replace({"vocab": n}).inventory.roles for n in (1, 2, 77_778))
            assert many == {role: one[role] + 77_777 * (two[role] - one[role]) for role in one}


@pytest.mark.full
def test_counts_match_live_transformers(family):
    for case in sound_cases(family.model_type, 1000, LIVE_CASES):
        assert {"config": case["config"], **ours(case["config"])} == case


@pytest.mark.full
def test_no_key_that_transformers_knows_is_overlooked(recorded):
    """Any config that transformers builds is counted as it counts it, or refused."""
    usual = [case["config"] for case in recorded[::2]]
    wrong, compared = [], 0
    for key, value, config in one_key_changes(max(usual, key=lambda config: len(str(config)))):
        try:
            counted = ours(config)
        except ModelError:
            continue
        if reference := theirs(config):
            compared += 1
            if counted != reference:
                wrong.append((key, value, counted, reference))
    assert not wrong
    assert compared


@pytest.mark.full
def test_the_recorded_facts_are_those_of_transformers(family):
    live = facts.facts_of(family.model_type)
    assert live or family.built_as
    assert live == {name: json.loads((facts.FOLDER / f"{name}.json").read_text()) for name in live}
