"""The column names that tell their own role, whatever their case or spacing."""

import re
from collections.abc import Sequence

from emp_core.data.numbers import is_number

_END = r"(node|vertex|gene|protein|user)?(id|name|label|index|idx)?"
_ENDS = [
    (r"source|src|from|sender|origin", r"target|tgt|trg|dst|dest|destination|to|receiver|recipient"),
    (
        r"start|head|parent|ego|citing|follower|pre|subject",
        r"end|tail|child|alter|cited|followee|post|object",
    ),
]
_LETTER_ENDS = [("u", "v"), ("i", "j"), ("row", "col"), ("row", "column")]
_PAIRED = re.compile(r"(.*?)(1|2|a|b|one|two|i|j|x|y|u|v)")
_THINGS = r".*id|node|vertex|v|protein|gene|person|user|actor|author|name|character|interactor|var|item|word"

NAMES = {
    "weight": r"(edge)?weights?",
    "smiles": r".*smiles.*",
    "graph": r"(graph|network|cloud|pointcloud)(id|name|index|idx|no|number)?|gid",
    "label": r"(graph|class)?labels?|(graph)?class",
    "id": r"(node|vertex|point)?ids?|nodes?|vertex|(node|vertex)(name|index)|key",
}
TIME_LIKE = r"t|time(stamp|point|s|sec)?|date(time)?|frame"
GRAPH_LIKE = r"(subject|sample|patient|molecule|mol|instance)(id)?"
ID_LIKE = r"names?|index|idx|num|no|unnamed0|file(name)?|path|image|.*id|"
CLASS_LIKE = r"y|target|activity|active|outcome|category|group|type|condition|diagnosis"
AXES = (
    r"(pos|coord)?[xyz](pos|coord)?",
    r"(decimal|geo)?(lat|lon|lng|long|latitude|longitude)(deg)?",
    *(rf"{stem}\d+" for stem in ("x", "dim", "coord", "pos", "pc", "umap", "tsne", "v")),
)


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def find(names: Sequence[str], pattern: str) -> list[int]:
    return [i for i, name in enumerate(names) if re.fullmatch(pattern, plain(name))]


def named_ends(names: Sequence[str], strict: bool = False) -> tuple[int, int] | None:
    """The source and the target column. Unless `strict`, pairs like u, v and gene1, gene2 count too."""
    for source, target in _ENDS[:1] if strict else _ENDS:
        for before, after in (("", ""), ("", _END), (_END, "")):
            sources, targets = (find(names, f"{before}({words}){after}") for words in (source, target))
            if sources and targets:
                return sources[0], targets[0]
    if strict:
        return None
    plains = [plain(name) for name in names]
    for first, second in _LETTER_ENDS:
        if first in plains[:2] and second in plains[:3] and "k" not in plains:
            return plains.index(first), plains.index(second)
    for i in range(min(len(names) - 1, 4)):
        one, other = _PAIRED.fullmatch(plains[i]), _PAIRED.fullmatch(plains[i + 1])
        if one and other and one[1] == other[1] and one[2] < other[2] and re.fullmatch(_THINGS, one[1]):
            return i, i + 1
    return None


def is_known_header(names: Sequence[str]) -> bool:
    """Whether a row is a header beyond doubt."""
    if len(names) > 100:
        return False
    if named_ends(names, strict=True) or find(names, r"(canonical|isomeric)?smiles"):
        return True
    if any(map(is_number, names)):
        return False
    if len(names) > 2 and names[0].lower() == "id" and not any(name[:1].isdigit() for name in names):
        return True
    known = "|".join([*NAMES.values(), "[xyz]|name|file(name)?"])
    return len(find(names, known)) >= 2 and bool(find(names, r"id|label|class|weight|name|x"))
