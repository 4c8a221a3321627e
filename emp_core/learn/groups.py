"""What must stay on one side of a split: a subject's graphs, molecules of one scaffold, or one time."""

import re
from collections.abc import Collection

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.learn.targets import column, is_known

_WHO = "(subject|subj|sub|patient|participant)s?"
_NAMING = "(id|uid|identifier|key|no|nr|nbr|num|number|code|name|label|idx|index)"
# Matched against a name's letters alone: Subject, patient_no, id_patient, src_subject_id, USUBJID.
_SUBJECT = re.compile(f"(id)?{_WHO}{_NAMING}?|[a-z]*(subject|subj|patient|participant)id")
_ANSWERS = ({"0", "1"}, {"0.0", "1.0"}, {"false", "true"}, {"no", "yes"}, {"n", "y"})


def _numbered(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Equal known values get equal numbers, from 0. Each unknown one gets a number of its own."""
    import pandas as pd

    numbers = np.empty(len(values), np.int64)
    numbers[known], distinct = pd.factorize(values[known])
    numbers[~known] = len(distinct) + np.arange((~known).sum())
    return numbers


def groups_in(data: Dataset, name: str) -> np.ndarray:
    values = column(data, name)
    return _numbered(values, is_known(values))


def subject_column(data: Dataset, targets: Collection[str] = ()) -> str | None:
    """The column that names subjects, patients or participants, if one of them has several graphs."""
    for name, values in data.columns.items():
        if name in targets or not _SUBJECT.fullmatch(re.sub("[^a-z]", "", name.lower())):
            continue
        known = values[is_known(values)].tolist()
        distinct = {str(value).lower() for value in known}
        # A column "patient" of yes and no tells patients from controls, and names nobody.
        if 1 < len(distinct) < len(known) and distinct not in _ANSWERS:
            return name
    return None


def are_molecules(data: Dataset) -> bool:
    return len(data) > 0 and all(graph.smiles for graph in data)


def scaffolds(data: Dataset) -> np.ndarray:
    """Groups by Bemis and Murcko's scaffold. Each different molecule without a ring is a group of its own."""
    if not are_molecules(data):
        raise InputError("A scaffold split needs molecules, read from SMILES or SDF. Try group:COLUMN.")
    from rdkit import Chem, rdBase
    from rdkit.Chem.Scaffolds.MurckoScaffold import GetScaffoldForMol

    found = np.empty(len(data), object)
    with rdBase.BlockLogs():
        for position, graph in enumerate(data):
            if position % 200 == 0:
                progress.report(position / len(data), "Finding scaffolds")
            if (molecule := Chem.MolFromSmiles(graph.smiles or "")) is not None:
                Chem.RemoveStereochemistry(molecule)
                found[position] = Chem.MolToSmiles(GetScaffoldForMol(molecule)) or Chem.MolToSmiles(molecule)
    return _numbered(found, is_known(found))


def time_ranks(data: Dataset, name: str) -> np.ndarray:
    """Each graph's place among the column's different times, and -1 where it has none."""
    import pandas as pd

    known = is_known(column(data, name))
    times = data.columns[name][known]
    if times.dtype.kind == "O":
        times = pd.Series(times).infer_objects().to_numpy()
    if times.dtype.kind in "OUS":
        dates = pd.to_datetime(times, format="ISO8601", errors="coerce", utc=True)
        if dates.hasnans:
            raise InputError(
                f"{name!r} holds {times[dates.isna()].tolist()[0]!r}, which is no time. "
                "Use numbers, or dates such as 2024-03-31."
            )
        times = dates.tz_localize(None).to_numpy()
    ranks = np.full(len(data), -1)
    ranks[known] = np.unique(times, return_inverse=True)[1]
    return ranks
