"""`emp projects`: what the dashboard has saved on this computer, and what a project file holds."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from emp_core.commands.terminal import say, say_table
from emp_core.errors import InputError
from emp_core.export.policy import Policy, size_text

if TYPE_CHECKING:
    from emp_core.export.keeping import Work
    from emp_core.export.projects import Project


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "project",
        nargs="?",
        metavar="PROJECT",
        help="a project file, or an id from the list (default: list all)",
    )
    add("-o", "--output", metavar="FILE.emp", help="write it as a project file")
    add("--extract", metavar="FOLDER", help="write its data files and its models into a new folder")
    add("--add", action="store_true", help="copy it into your own work, where `emp` shows it")
    add("--delete", action="store_true", help="erase it from the store")
    add("--store", metavar="FOLDER", help="the one that `emp serve --store` was given")


def _stored(folder: Path) -> dict[str, tuple["Work", str]]:
    """Every visitor's projects, by ids that are short, and distinct even for the same sample."""
    from emp_core.export.keeping import Work
    from emp_core.export.parts import name_for
    from emp_core.export.store import shelves

    works = [Work(Policy(folder), shelf) for shelf in shelves(folder)]
    return {
        name_for([work.shelf and work.shelf.folder.name, name])[:8]: (work, name)
        for work in works
        for name in [*work.projects(), *work.unreadable]
    }


def _list(folder: Path) -> None:
    from emp_core.export.parts import time_text

    rows = []
    for short, (work, name) in _stored(folder).items():
        project, size = work.projects().get(name), size_text(work.nbytes(name))
        if project:
            rows.append((short, time_text(project.about), size, str(len(project.runs)), project.title))
        else:
            rows.append((short, "", size, "", work.unreadable[name]))
    say(f"Saved in {folder}:" if rows else f"Nothing is saved in {folder}.")
    if rows:
        say_table([("Id", "Begun", "Size", "Results", "Title"), *rows])


def _describe(project: "Project") -> None:
    rows = [("Title", project.title)]
    if project.reading:
        loading = project.loading()
        rows += [("File", f"{name} ({size_text(len(content))})") for name, content in loading.files]
        facts = {"Sample": loading.sample_key, "Reading": loading.per_file, "Steps": loading.steps}
        facts |= {"Functions": ", ".join(project.formulas), "Settings": project.settings}
        rows += [(title, str(value)) for title, value in facts.items() if value]
    say_table(rows + [(run.method.capitalize(), f"{run.title}. {run.outcome}") for run in project.runs])


def _extract(project: "Project", folder: Path) -> None:
    """The names may be a stranger's, so only their last part counts, and no file is ever replaced."""
    files = list(project.loading().files) if project.reading else []
    models = [run for run in project.of_kind("run") if run.details["method"] == "model"]
    files += [(re.sub(r"\W+", "_", run.details["title"]) + ".emp", run.content or b"") for run in models]
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    for number, (name, content) in enumerate(files, 1):
        path = folder / (re.sub(r"[\0-\x1f:]", "_", PureWindowsPath(name).name).lstrip(".") or "file")
        path = path.with_name(f"{number}_{path.name}") if path.exists() else path
        with path.open("xb") as file:
            file.write(content)
        say(f"Wrote {path}")


def _add(project: "Project", folder: Path) -> None:
    from emp_core.export.keeping import Work
    from emp_core.export.store import Shelf

    work = Work(Policy(folder), Shelf.of_owner(folder))
    if problem := work.problems.get(work.adopt(project.checked())):
        raise OSError(f"It could not be saved in {folder}. {problem}")
    say("Added to your work.")


def run(options: Namespace) -> None:
    from emp_core.commands.outputs import check_outputs
    from emp_core.export.projects import load_project

    folder = Path(options.store).expanduser() if options.store else Policy.from_environment().folder
    is_used = options.output or options.extract or options.add
    if options.project is None:
        if is_used or options.delete:
            raise InputError("Name a project. `emp projects` lists their ids.")
        return _list(folder)
    check_outputs([options.output], [options.project])
    stored = None if Path(options.project).exists() else _stored(folder).get(options.project)
    if stored is None and (options.delete or not Path(options.project).exists()):
        raise InputError(f"No saved project has the id {options.project}. `emp projects` lists them.")
    if is_used or not options.delete:
        project = stored[0].whole(stored[1]) if stored else load_project(options.project)
        _describe(project)
        if options.output:
            project.save(options.output)
        if options.extract:
            _extract(project, Path(options.extract))
        if options.add:
            _add(project, folder)
    if stored and options.delete:
        stored[0].delete(stored[1])
        say(f"Deleted {options.project}.")
