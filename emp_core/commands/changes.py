"""`emp changes`: the windows at which a timed graph changes most."""

from argparse import Namespace
from dataclasses import asdict

from emp_core.commands import inputs
from emp_core.commands.terminal import say, say_json
from emp_core.text import count


def run(options: Namespace) -> None:
    data = inputs.read(options)
    if len(data) == 1 and options.window is None:
        data = data.windows()

    from emp_core.learn.changes import find_changes
    from emp_core.learn.recipes import describe

    features = inputs.transformers(options, data)
    with inputs.working(options):
        changes = find_changes(
            data, features, beyond_size=options.beyond_size, most=options.top, n_jobs=options.jobs
        )
    described, length = list(map(describe, features)), data.options.get("window")
    if options.json:
        found = [asdict(change) for change in changes]
        return say_json({"windows": len(data), "length": length, "features": described, "changes": found})
    say(f"{data.name}: {count(len(data), 'window')}{f' of {length}' if length else ''}")
    say(*(f"  {each}" for each in described), "")
    say(*(f"{rank}. {change}" for rank, change in enumerate(changes, 1)) if changes else ["Nothing changes."])
    if any(change.goes_with_size for change in changes) and not options.beyond_size:
        say("", "To look past the number of edges, add --beyond-size.")
