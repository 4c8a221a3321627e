"""What surrounds every lesson: its text, the prediction, its link and the way into the explorer."""

import re
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from emp_core.lessons import examples
from pages.parts.learn.lesson import Lesson, Opening
from pages.session import navigation, settings
from pages.session.messages import calm

_SKIPPED = -1
_LESSON_SETTING = re.compile(r"lesson$|l\d[bc]?_")


def show(number: str, lesson: Lesson, following: str) -> None:
    guess_name = f"l{number}_guess"
    guess = settings.chosen(guess_name, [None, _SKIPPED, *range(len(lesson.answers))])
    with st.container(key="lesson"):
        words, stage = st.columns([0.3, 0.7], gap="medium")
    text = words.container(key="lesson-text", gap="xsmall")
    with text:
        st.subheader(lesson.title, anchor=False)
        st.markdown(lesson.intro)
        st.markdown(f"**{lesson.question}**")
        if guess is None:
            _ask(lesson, guess_name)
        verdict = st.container()

    outcome = None
    with stage, st.container(gap="xsmall"), calm():
        outcome = lesson.show(guess is not None)
    if guess is not None:
        with verdict:
            _judge(lesson, guess, as_asked=outcome is None or outcome.as_asked)
        if outcome:
            text.markdown(outcome.explanation)
    _actions(number, lesson, outcome.opening if outcome else None, following, answered=guess is not None)


def _ask(lesson: Lesson, name: str) -> None:
    for index, answer in enumerate(lesson.answers):
        st.button(answer, key=f"answer-{index}", width="stretch", on_click=settings.put, kwargs={name: index})
    st.button("Just show me", type="tertiary", on_click=settings.put, kwargs={name: _SKIPPED})


def _judge(lesson: Lesson, guess: int, as_asked: bool) -> None:
    opening = {lesson.right: ":material/check_circle: **Right.**", _SKIPPED: "**The answer:**"}.get(
        guess, ":material/cancel: **Not quite.** The answer:"
    )
    changed = "" if as_asked else " **But the example is now another case.**"
    with st.container(key="lesson-verdict"):
        st.markdown(f"{opening} {lesson.answers[lesson.right]}.{changed}")


def _own_settings(number: str) -> dict[str, str]:
    return {name: value for name, value in settings.changed().items() if name.startswith(f"l{number}_")}


def _actions(number: str, lesson: Lesson, opening: Opening | None, following: str, answered: bool) -> None:
    with st.container(horizontal=True, key="lesson-actions", gap="xsmall", width="content"):
        st.button(
            "Start over",
            icon=":material/restart_alt:",
            type="tertiary",
            help="Forget the prediction, and go back to the first example.",
            on_click=lambda: settings.put(**dict.fromkeys(_own_settings(number))),
        )
        with st.popover("Link", icon=":material/link:", type="tertiary"):
            example = _own_settings(number)
            for name in (f"l{number}_guess", *lesson.telling):
                example.pop(name, None)
            st.caption("This example, with the question still open:")
            st.code(f"{st.context.url}?{urlencode({'lesson': number, **example})}", None, wrap_lines=True)
        st.button(
            "Open in the explorer",
            icon=":material/explore:",
            type="tertiary",
            help="Take this example, with its grid and what you chose in it, to the full pages.",
            disabled=opening is None,
            on_click=_explore,
            args=(number, opening),
        )
        advance = partial(settings.put, lesson=following)
        st.button("Next", type="primary" if answered else "secondary", on_click=advance)


def _explore(number: str, opening: Opening) -> None:
    """Only the lessons' own settings stay, so that nothing chosen for other data changes the example."""
    kept = filter(_LESSON_SETTING.match, settings.changed())
    key = examples.write_key(number, **opening.controls)
    st.session_state["notice"] = opening.notice
    navigation.open_afresh(opening.page, kept, data=key, **opening.settings)
