"""The options of `emp serve`, and the settings that lie beside app.py."""

import re
import tomllib

import pytest
import streamlit as st

from emp_core import InputError, cli
from emp_core.commands import serve
from emp_core.export.policy import Policy
from emp_core.locations import app_folder


def flags(*words):
    return serve.streamlit_arguments(cli.build_parser().parse_args(["serve", *words]))


def test_a_base_path_may_be_written_with_slashes():
    assert "--server.baseUrlPath=tools/emp" in flags("--base-path", "/tools/emp/")


@pytest.mark.parametrize(
    "words",
    [
        ("--base-path", "https://example.org/emp"),
        ("--base-path", "../emp"),
        ("--allow-host", "https://example.org"),
        ("--allow-host", "example.org:8501"),
    ],
)
def test_an_address_in_place_of_a_name_or_a_path_is_refused(words):
    with pytest.raises(InputError, match=words[0]):
        flags(*words)


def test_streamlit_knows_every_setting():
    """It only warns of one that it has dropped, and `runner.postScriptGC` is not documented."""
    settings = tomllib.loads((app_folder() / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    for section in ("server", "browser", "client", "runner"):
        for name, value in settings[section].items():
            assert isinstance(st.get_option(f"{section}.{name}"), type(value)), name


@pytest.mark.parametrize(
    ("words", "promise"),
    [
        ((), "until deleted, up to 20 GB"),
        (("--allow-host", "example.org"), "for 30 days after the last visit, up to 500 MB"),
        (("--allow-host", "example.org", "--keep-days", "1", "--quota", "50"), "for 1 day after .* 50 MB"),
        (("--keep-nothing",), "Nothing is saved"),
    ],
)
def test_a_server_states_what_it_keeps(words, promise, monkeypatch):
    for name, value in serve.keeping_environment(cli.build_parser().parse_args(["serve", *words])).items():
        monkeypatch.setenv(name, value)
    assert re.search(promise, Policy.from_environment().promise)
