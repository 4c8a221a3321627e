"""The report's markup, and the code that draws a view again."""

import json
import runpy
from functools import partial
from html.parser import HTMLParser

import networkx as nx
import pytest

import emp_core as emp
from emp_core import plots
from emp_core.analysis.sides import Comparison, Side
from emp_core.data.samples import samples
from emp_core.export.figures import view_script
from emp_core.export.script import Origin, Script
from emp_core.features.grid import Grid
from emp_core.plots import comparison, noise
from emp_core.plots.report import Panel, Section, html_report

MARKUP = """</script><!--<b id="x">'''\"\"\"\\n&amp;"""


def run(script, folder):
    (folder / "view.py").write_text(script, encoding="utf-8")
    return runpy.run_path(str(folder / "view.py"))["figures"]


def check(calls, figures):
    assert list(figures) == list(calls)
    for name, call in calls.items():
        assert figures[name].to_json() == call().to_json()


def test_a_script_gives_a_sample_the_coordinates_that_were_chosen():
    names = {}
    exec(Script(Origin((), "hills", {"points": ["altitude"]})).text("Loads."), names)
    assert list(names["data"][0].coordinate_names) == ["altitude"]


def test_the_script_draws_the_same_figures_of_a_sample(tmp_path):
    data, options = samples()["cores"].load(), {"resolution": 9, "thresholds": "uniform"}
    grid, other, triple = (
        Grid.fit(data, functions, **options)
        for functions in [("node:age", "edge:weight:desc"), ("degree", "jaccard"), ("degree", "katz", "hks")]
    )
    view = plots.View(samples()["cores"].load()[7], grid, cliques=False)  # from another reading
    classes = Comparison(*(Side(data, grid, label=label) for label in data.labels[[0, -1]]))
    calls = {
        "graph": partial(plots.graph_values, data[3], "degree"),
        "betti": partial(plots.betti_heatmap, view, degree=0, cells=[(1, 2)], line=plots.Line(30, 0.1)),
        "bars": partial(plots.barcode, view, along=plots.Row(8), bar=(1, 0)),
        "worm": partial(plots.worm_plane, view, worm=plots.Worm((0.7, 0.6), ell=1), width=0.05),
        "layer": partial(plots.surface, plots.View(data[2], triple, layer=4), summary="entropy", degree=0),
        "classes": partial(comparison.difference, classes, summary="silhouette"),
        "pairs": partial(comparison.slice_distances, Comparison(Side(data, grid, 0), Side(data, other, 0))),
        "noise": partial(noise.noise_curve, view, probe="gril", draw=3),
    }
    script = view_script(calls, Origin((), "cores", {}), data, **options)
    check(calls, run(script, tmp_path))
    assert script.count("Grid.fit") == 3


def test_the_script_reads_a_file_with_its_options_and_keeps_its_text_as_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, column = "it's \u00e9.csv", "a') + str('b"
    (tmp_path / name).write_text(f"p;q;{column}\nx;y;1,5\ny;z;2,5\nz;w;3\nw;x;4\n", encoding="utf-8")
    options = {"decimal": ",", "header": True, "roles": {"q": "source", "p": "target", column: "attribute"}}
    data = emp.load(name, **options)
    view = plots.View(data[0], Grid.fit(data, ("degree", f"edge:{column}")))
    calls = {MARKUP: partial(plots.subcomplex, view, cell=(0, 3))}
    check(calls, run(view_script(calls, Origin([name], None, options), data), tmp_path))


def test_a_script_refuses_what_it_cannot_repeat():
    data, start = samples()["house"].load(), Origin((), "house", {})
    with pytest.raises(emp.InputError, match="only the graphs of the data"):
        view_script({"a": partial(plots.graph_values, samples()["wheel"].load()[0])}, start, data)
    with pytest.raises(emp.InputError, match="no part of emp_core"):
        view_script({"a": partial(lambda: None)}, start, data)


class Parsed(HTMLParser):
    def __init__(self, report):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(report)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.texts.append(data)


def test_a_report_keeps_all_text_as_text_and_refers_to_no_other_file():
    figure = plots.graph_values(nx.path_graph([MARKUP, "b"]), "degree")
    figure.layout.meta = {"note": MARKUP}
    section = Section(
        MARKUP, [Panel(figure, MARKUP, MARKUP, MARKUP)], {MARKUP: MARKUP}, MARKUP, "javascript:1"
    )
    parsed = Parsed(html_report(MARKUP, [section], {"Data": MARKUP}))
    assert parsed.texts.count(MARKUP) == 10
    assert not [tag for tag, given in parsed.tags if {"id", "src", "href"} & set(given)]
    assert [tag for tag, _ in parsed.tags].count("script") == 3
    spec = next(each for each in parsed.texts if each.startswith('{"data"'))
    assert json.loads(spec) == json.loads(figure.to_json())
