"""Windows of a timed graph, their folds and their changes."""

import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import emp_core as emp
from emp_core.learn.rereading import prepared_alike, read_alike, to_plain

DAY, MONDAY = 86_400, 1_704_672_000  # 2024-01-08


def log(rows, header="source,target,time", **options):
    text = "\n".join([header, *(",".join(map(str, row)) for row in rows)])
    return emp.load(("log.csv", text.encode()), **options)


def chatter(rng, weeks, ringed=()):
    """80 messages a week among 30 people. In the `ringed` weeks, most go to a neighbor on a ring."""
    rows = [(0, 1, MONDAY)]
    for week in range(weeks):
        for u in rng.integers(30, size=80):
            step = 1 if week in ringed and rng.random() < 0.8 else rng.integers(1, 30)
            rows.append((u, (u + step) % 30, MONDAY + week * 7 * DAY + rng.integers(7 * DAY)))
    return rows


@pytest.mark.parametrize(
    ("length", "step", "count"), [("7D", None, 6), ("2 weeks", "7d", 5), ("1D", "1W", 6), ("2D", "3D", 14)]
)
def test_each_window_holds_the_records_of_its_time(length, step, count):
    rows = [*chatter(np.random.default_rng(0), 6), (0, 2, MONDAY + 2 * DAY), (0, 3, MONDAY + 7 * DAY)]
    windows = log(rows).windows("time", length, step)
    assert len(windows) == count
    for graph, row in zip(windows, windows.table.itertuples(), strict=True):
        start, end = pd.Timestamp(row.start).timestamp(), pd.Timestamp(row.end).timestamp()
        inside = [(frozenset([str(u), str(v)]), t) for u, v, t in rows if start <= t < end]
        edges = [frozenset(map(str, edge)) for edge in graph.edges]
        assert dict(zip(edges, graph.edge_attributes["count"], strict=True)) == Counter(e for e, _ in inside)
        assert set(map(str, graph.nodes)) == set().union(*edges)
        assert row.records == len(inside)
        earliest = [min(t for other, t in inside if other == edge) - start for edge in edges]
        assert graph.edge_attributes["elapsed"].tolist() == earliest
    assert pickle.loads(pickle.dumps(windows[1])).end == windows[1].end


def test_months_are_the_calendars_and_a_quiet_one_is_an_empty_graph():
    rows = [
        ("a", "b", "2024-01-20"),
        ("b", "c", "2024-01-31 23:59"),
        ("a", "c", "2024-03-01"),
        ("c", "d", ""),
    ]
    windows = log(rows).windows(length="1 month")
    assert windows.table["start"].tolist() == ["2024-01-01", "2024-02-01", "2024-03-01"]
    assert windows.sizes.tolist() == [[3, 2], [0, 0], [2, 1]]
    assert "Records without a time, left out: 1." in windows.notes


def test_plain_numbers_milliseconds_and_a_start():
    rows = [("a", "b", t / 10) for t in range(31)]
    assert log(rows).windows("time", 0.1).table["records"].tolist() == [1] * 31
    late = log([("a", "b", 1000 * (MONDAY + t * DAY)) for t in range(10)], window="2D", start="2024-01-11")
    assert [graph.name[-2:] for graph in late] == ["11", "13", "15", "17"]
    assert "Records outside every window, left out: 3." in late.notes


def test_dates_of_networkx_a_timedelta_and_years():
    days = [pd.Timestamp("2020-01-01"), pd.Timestamp("2020-01-21")]
    data = emp.Dataset.from_networkx(nx.Graph([(0, 1, {"sent": days[0]}), (1, 2, {"sent": days[1]})]))
    assert data.windows("sent", pd.Timedelta("7D")).table["records"].tolist() == [1, 0, 1]
    years = log([("a", "b", 1990), ("b", "c", 1995)], "source,target,year", window="2 years")
    assert years.table["start"].tolist() == [1990, 1992, 1994]


def test_preparing_follows_the_cut():
    rows = [("a", "b", 1, 1), ("b", "a", 2, 2), ("a", "b", 11, 4), ("a", "b", 12, 8), ("x", "y", 13, 1)]
    header = "source,target,time,weight"
    for windows in (
        log(rows, header, window=10, merge="sum"),
        log(rows, header, merge="sum").windows("time", 10),
    ):
        assert [graph.edge_attributes["weight"].tolist() for graph in windows] == [[3], [12, 1]]
    assert log(rows, header, window=10, strongest=0.6).sizes[:, 1].tolist() == [1, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"time": "when"}, "no attribute 'when'.*time"),
        *(({"length": each}, "such as 30min") for each in ("1M", "-3D", 0, "", [1], float("nan"), "1.2.3")),
        ({"length": "1s"}, "Too many windows"),
        ({"length": "1 month", "step": "1D"}, "or neither"),
        ({"start": "soon"}, "start must be a date"),
        ({"start": "2030-01-01"}, "after the last record"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(emp.InputError, match=message):
        log(chatter(np.random.default_rng(0), 2)).windows(**settings)


def test_data_without_times_or_windows_is_explained():
    one = emp.Dataset.from_networkx(nx.path_graph(3))
    with pytest.raises(emp.InputError, match="no times"):
        one.windows()
    with pytest.raises(emp.InputError, match="has 2 graphs"):
        one[[0, 0]].windows()
    with pytest.raises(emp.InputError, match="Cut it into several"):
        emp.find_changes(one)


def test_no_fold_trains_on_the_time_that_it_tests():
    windows = log(chatter(np.random.default_rng(0), 12)).windows("time", "7D", "2D")
    windows = windows.with_column("y", np.random.default_rng(0).random(len(windows)))

    def check(folds):
        for train, test in folds:
            assert np.abs(train[:, None] - test).min() == 4  # the first that is 7 days away

    experiment = emp.plan(windows, "y", folds=4)
    splits = experiment.splits
    assert splits.setting == "blocks"
    assert all((np.diff(test) == 1).all() for _, test in splits.folds)
    assert np.concatenate([test for _, test in splits.folds]).tolist() == list(range(len(windows)))
    check(splits.folds)
    check(splits.inner(experiment.task, splits.folds[0][0]))
    check(emp.plan(windows, "y", "time:start", folds=4).splits.folds)
    assert "score is too high" in emp.plan(windows, "y", "random").notes[0]


@pytest.mark.parametrize("ringed", [range(9, 20), [13], range(4, 7), [19]], ids=str)
def test_a_planted_change_is_found_at_its_window(ringed):
    for seed in range(5):
        windows = log(chatter(np.random.default_rng(seed), 20, ringed)).windows("time", "7D")
        changes = emp.find_changes(windows)
        assert changes[0].window == ringed[0]
        assert changes[0].stands_out
        assert ringed[-1] == 19 or changes[1].window == ringed[-1] + 1


def test_a_sliding_window_that_holds_the_change_is_marked():
    windows = log(chatter(np.random.default_rng(0), 16, range(9, 16))).windows("time", "7D", "1D")
    first = windows[emp.find_changes(windows, emp.EMP(("degree", "jaccard"), resolution=10))[0].window]
    assert first.start <= MONDAY + 63 * DAY < first.end


def test_neither_noise_nor_an_unfinished_window_stands_out():
    found = []
    for seed in range(20):
        rows = [*chatter(np.random.default_rng(seed), 15), (0, 1, MONDAY + 106 * DAY)]
        found += emp.find_changes(log(rows).windows("time", "7D"), emp.EMP(resolution=10))
    assert len(found) >= 20
    assert sum(change.stands_out for change in found) <= 2


def test_a_change_of_volume_can_be_looked_past():
    rng = np.random.default_rng(0)
    graphs = [nx.gnm_random_graph(30, int(rng.integers(35, 50)) + 60 * (t >= 8), seed=t) for t in range(24)]
    first = emp.find_changes(graphs, emp.EMP(resolution=10))[0]
    assert first.window == 8
    assert first.goes_with_size
    past = emp.find_changes(graphs, emp.EMP(resolution=10), beyond_size=True)
    assert not any(change.stands_out and change.window == 8 for change in past)


@pytest.mark.parametrize("year", [2024, "2024"])
def test_a_start_of_four_digits_is_a_year(year):
    windows = log(chatter(np.random.default_rng(0), 2)).windows("time", "7D", start=year)
    assert [graph.name for graph in windows] == ["2024-01-01", "2024-01-08", "2024-01-15"]


@pytest.mark.parametrize(
    ("window", "start", "days", "first"),
    [
        ("7D", "2024-01-08", (703, 720), "2025-12-08"),
        ("7D", "2024-01-08", (-10, -2), "2023-12-25"),
        ("7D", "2024-01-08", (-10, 20), "2024-01-08"),
        ("3 months", "2024-02-01", (703, 800), "2025-11-01"),
        ("3 months", "2024-02-01", (-100, -50), "2023-08-01"),
    ],
)
def test_another_log_is_cut_in_step_with_a_saved_start(window, start, days, first):
    saved = {"window": window, "start": start}
    text = "source,target,time\n" + "".join(f"a,b,{MONDAY + day * DAY}\n" for day in days)
    file = ("log.csv", text.encode())
    for windows in (read_alike([file], saved, {}), prepared_alike(emp.load(file), saved)):
        assert windows[0].name == first
        assert emp.load(file, **to_plain(windows.options)).fingerprint == windows.fingerprint


def test_windows_that_are_cut_already_need_no_saved_start_or_step():
    weeks = log(chatter(np.random.default_rng(0), 3), window="7D")
    assert prepared_alike(weeks, {"window": "7D", "step": "1D", "start": "2020-01-06"}) is weeks
