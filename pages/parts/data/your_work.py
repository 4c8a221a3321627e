"""The visitor's projects and their results, to open, rename, download and delete."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from emp_core import text
from emp_core.export.parts import Part, time_text
from emp_core.export.policy import size_text
from emp_core.export.projects import LONGEST_TITLE, Project
from emp_core.export.store import StoreError
from pages.session import catalog, places, runs, uploads, visitor
from pages.session.messages import escape
from pages.session.projects import delete as delete_project
from pages.widgets.downloads import file_name

LISTED = 8  # projects, and results of one, until all are asked for
_KINDS = {"classify": "Classify", "pairs": "Find pairs", "model": "Model"}


def show() -> None:
    work = visitor.current().work
    projects = {name: each for name, each in work.projects().items() if each.reading or each.runs}
    if not projects and not work.unreadable:
        return
    st.html(Path(__file__).with_suffix(".css"))
    st.subheader("Your work", anchor="your-work")
    used = f" You use {size_text(work.shelf.nbytes)}." if work.shelf else ""
    st.caption(f"{work.policy.promise}{used} No other visitor can see it.")
    chosen = places.project_of(catalog.source_key())
    names = list(reversed(projects))
    names.sort(key=lambda name: (name != chosen, name not in work.problems))
    for name in _first_few(names, "projects"):
        with st.container(border=True, gap="xsmall", key=f"project-{name}"):
            _project(name, projects[name], name == chosen)
    _offer_the_rest(names, "projects")
    for name in work.unreadable.keys() - projects.keys():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(f"**A project cannot be opened.** {escape(work.unreadable[name])}", width="stretch")
            _deleter(name, "this project", partial(delete_project, name))


def _first_few(names: list[str], what: str) -> list[str]:
    return names if st.session_state.get(f"all-{what}") else names[:LISTED]


def _offer_the_rest(names: list[str], what: str) -> None:
    if len(names) > LISTED:
        st.toggle(f"Show all {len(names):,} {what}", key=f"all-{what}")


def _origin(project: Project) -> str:
    if project.reading is None:
        return project.runs[0].outcome.removesuffix(".")
    files = project.reading.details["files"]
    if len(files) == 1:
        return project.parts["file", files[0]].details["name"]
    return text.count(len(files), "file") if files else "A sample"


def _facts(name: str, project: Project) -> str:
    work, days = visitor.current().work, project.about.details.get("days")
    counts = {"result": len(project.runs) if project.reading else 0, "function": len(project.formulas)}
    facts = [_origin(project), *(text.count(amount, noun) for noun, amount in counts.items() if amount)]
    facts += [size_text(work.nbytes(name)), time_text(project.about)]
    if days != work.policy.days:  # another server's promise holds for it
        facts.append(
            f"kept {text.count(days, 'day')} after your last visit" if days else "kept until deleted"
        )
    return " · ".join(facts)


def _project(name: str, project: Project, is_chosen: bool) -> None:
    work, results = visitor.current().work, project.of_kind("run")[::-1]
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        marks = " :violet-badge[open]" if is_chosen else ""
        if name in work.problems:
            marks += " :orange-badge[not saved]"
        with st.container(gap=None, key=f"about-{name}"):
            st.markdown(f"**{escape(project.title)}**{marks}")
            st.caption(escape(_facts(name, project)))
        with st.container(horizontal=True, gap="xsmall", width="content"):
            if not project.reading:
                st.button("Predict", key=f"open-{name}", on_click=runs.show, args=(name, results[0]))
            elif not is_chosen:
                st.button("Open", key=f"open-{name}", on_click=_open, args=(name, project.reading.name))
            _downloader(name, project)
            if not places.is_sample(name):
                _renamer(name, project.about)
            what = "what you did with this sample" if places.is_sample(name) else "its files and results"
            _deleter(name, what if project.reading else "this model", partial(delete_project, name))
    if is_chosen:
        by_name = {part.name: part for part in results}
        for each in _first_few(list(by_name), "results"):
            _result(name, by_name[each])
        _offer_the_rest(list(by_name), "results")


def _result(name: str, part: Part) -> None:
    def remove() -> None:
        visitor.current().work.remove(name, part.key)
        runs.forget_ended(name)

    details, key = part.details, f"{name}-{part.name}"
    facts = [details["outcome"].removesuffix("."), time_text(part)]
    if details["reading"] != places.of(catalog.source_key()).reading:
        facts.append("on the data as it was read or prepared then")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"result-{key}"):
        with st.container(gap=None, key=f"about-{key}"):
            st.markdown(f"{_KINDS[details['method']]}: {escape(details['title'])}")
            st.caption(escape(" · ".join(facts)))
        with st.container(horizontal=True, gap="xsmall", width="content"):
            label = "Predict" if details["method"] == "model" else "Show"
            st.button(label, key=f"open-{key}", on_click=runs.show, args=(name, part))
            _renamer(name, part)
            _deleter(key, "this result", remove)


def _downloader(name: str, project: Project) -> None:
    work, is_chosen = visitor.current().work, name == places.project_of(catalog.source_key())
    link = runs.link()

    def content() -> bytes:
        """The data on view goes with all the settings of all the pages."""
        on_view = [Part("note", "settings", {"value": link})] if is_chosen else []
        return Project([*work.whole(name).parts.values(), *on_view]).to_bytes()

    st.download_button(
        "Download",
        content,
        file_name(project.title, "project.emp"),
        "application/zip",
        key=f"download-{name}",
        help="One file with the data, its settings and its results. A colleague drops it on their Data page.",
        on_click="ignore",
    )


def _open(name: str, reading: str) -> None:
    uploads.dismiss()
    catalog.choose_data(places.key_of(name, reading))


def _attempt(key: str, action: Callable[[], None]) -> None:
    st.session_state[key] = False
    try:
        action()
    except StoreError as error:
        st.session_state["notice"] = f"That failed. {error} Deleting a whole project needs no free space."


def _renamer(name: str, part: Part) -> None:
    key = f"rename-{name}-{part.name}"

    def rename() -> None:
        work, title = visitor.current().work, " ".join(st.session_state[f"{key}-title"].split())
        if title:
            work.amend(name, part.key, title=title, renamed=True)
            if (project := work.projects().get(name)) and not project.reading:
                work.amend(name, project.of_kind("run")[0].key, title=title)

    popover = st.popover("Rename", key=key, on_change="rerun")
    if popover.open:
        with popover, st.form(f"{key}-form", border=False, width=300):
            st.text_input("Name", part.details["title"], LONGEST_TITLE, key=f"{key}-title")
            st.form_submit_button("Save", type="primary", on_click=_attempt, args=(key, rename))


def _deleter(name: str, what: str, delete: Callable[[], None]) -> None:
    key = f"delete-{name}"
    popover = st.popover("Delete", key=key, on_change="rerun")
    if popover.open:
        with popover, st.container(width=300):
            st.markdown(f"This erases {what}, and cannot be undone.")
            st.button(
                "Delete for good", key=f"{key}-now", type="primary", on_click=_attempt, args=(key, delete)
            )
