from emp_core.export.script import Origin, Script


def test_a_long_subset_fills_its_lines():
    only, script = list(range(0, 3000, 3)), Script(Origin(["a.csv"], None, {}))
    source = script.expression(only)
    assert eval(source) == only
    assert source.count("\n") < 70
