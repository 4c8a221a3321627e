import json

import pandas as pd

import emp_core as emp
from tests.cli.test_commands import SAMPLES, run  # noqa: F401

SUBJECTS, MESSAGES = SAMPLES / "subjects.zip", SAMPLES / "messages.csv"


def test_groups_agrees_with_the_library(run):  # noqa: F811
    words = ["groups", SUBJECTS, "--adjust", "age", "site", "--resolution", 10]
    found = json.loads(run(*words, "--json", "-o", "cells.csv").out)
    features = emp.EMP(("weighted_degree", "edge:weight:desc"), resolution=10)
    test = emp.compare_groups(emp.load(SUBJECTS), features, "group", ["age", "site"])
    assert (found["p_value"], found["effect"]) == (test.p_value, test.effect)
    assert len(found["significant"]) == pd.read_csv("cells.csv")["significant"].sum() > 0
    text = run(*words, "--summary", "betti", "gril", "--centers", 3, "--tried", 2).out
    assert all(each in text for each in ("control and patient differ", "the 2 sets", "for 2 pairs", "H1"))
    assert "Did you mean 'site'" in run("groups", SUBJECTS, "--by", "sites", code=2).err


def test_changes_finds_the_week_and_windows_reach_every_command(run):  # noqa: F811
    assert "1. At window 10 (2024-03-18)" in run("changes", MESSAGES).out
    found = json.loads(run("changes", MESSAGES, "--window", "2 weeks", "--json").out)
    assert (found["windows"], found["changes"][0]["window"]) == (8, 5)
    assert json.loads(run("info", MESSAGES, "--window", "7D", "--step", "1D", "--json").out)["graphs"] == 106
    assert "go with window" in run("info", MESSAGES, "--step", "1D", code=2).err
