import ast
import shutil
import subprocess
import sys
from pathlib import Path

from emp_core import jit
from emp_core.jit import kernel


def test_a_kernel_runs_where_nothing_can_be_cached():
    names = {}
    exec("def double(x): return 2 * x", names)  # like a read-only folder, this leaves numba no place
    assert kernel(names["double"])(21) == 42


def test_a_kernel_is_compiled_again_when_one_that_it_calls_changes(tmp_path):
    """This rests on numba naming its cache files after the function, and on its option `_nrt`."""
    package = tmp_path / "emp_core"
    package.mkdir()
    shutil.copy(jit.__file__, package)
    (package / "__init__.py").touch()
    (package / "outer.py").write_text(
        "from emp_core.inner import value\nfrom emp_core.jit import kernel\n"
        "@kernel\ndef outer():\n    return value()\n"
    )
    script = "from emp_core.outer import outer; print(outer(), len(outer.stats.cache_hits))"
    printed = []
    for value in (1, 1, 22):
        (package / "inner.py").write_text(
            f"from emp_core.jit import inner_loop\n@inner_loop\ndef value():\n    return {value}\n"
        )
        printed.append(
            subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).split()
        )
    assert printed == [["1", "0"], ["1", "1"], ["22", "0"]]


def test_only_kernels_name_an_inner_loop():
    """An inner loop has no entry from Python, and a call from there would crash the process."""
    root, inner_kinds = Path(jit.__file__).parents[1], {"inner_loop", "inlined"}
    files = [file for folder in ("emp_core", "pages") for file in (root / folder).rglob("*.py")]
    trees = {
        ".".join(file.relative_to(root).with_suffix("").parts): ast.parse(file.read_bytes()) for file in files
    }

    def kinds(node):
        return {getattr(decorator, "id", None) for decorator in getattr(node, "decorator_list", [])}

    inner = {
        (name, node.name) for name, tree in trees.items() for node in tree.body if kinds(node) & inner_kinds
    }
    assert len(inner) > 20
    for module, tree in trees.items():
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
        homes = {each.name: node.module for node in imports for each in node.names}
        plain = [node for node in tree.body if not kinds(node) & {*inner_kinds, "kernel", "uncounted"}]
        named = {each.id for node in plain for each in ast.walk(node) if isinstance(each, ast.Name)}
        assert not {(homes.get(name, module), name) for name in named} & inner
