"""From a command's options to the data, the transformers and the workers."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from emp_core.commands.reading_flags import as_flags, reading_options
from emp_core.commands.terminal import progress_bar, warn
from emp_core.data.dataset import Dataset
from emp_core.data.loading import load
from emp_core.data.readers.reading import Ambiguous
from emp_core.errors import InputError

CONNECT_SECONDS = 10


def in_flags(error: InputError) -> InputError:
    """The error, with the readings that it offers as they are typed here."""
    return InputError(error.worded(as_flags)) if isinstance(error, Ambiguous) else error


def read(options: Namespace) -> Dataset:
    try:
        with progress_bar(options.quiet):
            data = load(*options.files, **reading_options(options))
    except InputError as error:
        raise in_flags(error) from None
    if not options.quiet:
        warn(*(f"note: {note}" for note in data.notes))
    return data


def script_of(result: Any, options: Namespace) -> str:
    """With whole paths, so that it runs from any folder."""
    return result.script(*(Path(name).absolute() for name in options.files), **reading_options(options))


def transformers(options: Namespace, data: Dataset) -> list[Any]:
    from emp_core.features.families import FAMILIES, family
    from emp_core.functions.suitable import usual_pair
    from emp_core.learn.recipes import Recipe

    owners = {name: each for each in FAMILIES.values() for name in each.settings}
    own = {name: value for name in owners if (value := getattr(options, name, None)) is not None}
    for name in own:
        if not any(name in family(summary).settings for summary in options.summary):
            raise InputError(
                f"--{name} is a setting of {owners[name].title}. Add --summary {owners[name].name}."
            )
    return Recipe(
        pairs=tuple(map(tuple, options.functions or [usual_pair(data)])),
        summaries=tuple(options.summary),
        degrees=tuple(dict.fromkeys(options.degrees)),
        resolution=options.resolution,
        thresholds=options.thresholds,
        scale=options.scale,
        cliques=options.cliques,
        both_orders=options.both_orders,
        sizes=options.sizes,
        **own,
    ).transformers()


def transformer(options: Namespace, data: Dataset) -> Any:
    made = transformers(options, data)
    if len(made) > 1:
        raise InputError(
            f"emp {options.command} takes one pair and one summary, with no --both-orders or --sizes."
        )
    return made[0]


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    from joblib import parallel_config

    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except ValueError as error:
        raise InputError(f"{address!r} is not an address like tcp://HOST:8786 ({error}).") from None
    except OSError:
        raise ConnectionError(f"No Dask scheduler answered at {address} in {CONNECT_SECONDS} s.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise ConnectionError(f"The cluster at {address} has no workers.") from None
        try:
            with parallel_config(backend="dask"):
                yield
        except KilledWorker as error:
            raise ConnectionError(f"The cluster's workers keep dying on one task. {error}") from None


@contextmanager
def working(options: Namespace) -> Iterator[None]:
    """A block of library calls, with a progress bar, on the cluster if there is one."""
    if options.scheduler is None:
        with progress_bar(options.quiet):
            yield
    else:
        with _cluster(options.scheduler), progress_bar(options.quiet):
            yield
