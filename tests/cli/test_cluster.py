"""The same results on a dask.distributed cluster of worker processes on loopback."""

import json
import socket

import pandas as pd
import pytest
from joblib import parallel_config

import emp_core as emp
from emp_core import cli, parallel, progress
from emp_core.commands import inputs
from emp_core.functions import values
from emp_core.locations import app_folder

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

CORES = str(app_folder() / "sample_data" / "cores.zip")
FUNCTIONS = ["node:age", "edge:weight", "katz"]


@pytest.fixture(scope="module")
def cluster():
    local = {"host": "127.0.0.1", "dashboard_address": None}
    # Without a dashboard, a scheduler still opens a port for its health checks.
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **local
    ) as made:
        own = [psutil.Process(), *(psutil.Process(nanny.pid) for nanny in made.workers.values())]
        ports = [each for process in own for each in process.net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in ports} == {"127.0.0.1"}
        yield made


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


@pytest.mark.parametrize(
    "words",
    [
        ["features", CORES, "-f", "hks", "ollivier_ricci", "--summary", "image", "gril", "--resolution", "5"],
        ["evaluate", CORES, "-f", "katz", "power", "--folds", "3", "--trees", "10", "--resolution", "5"],
        ["pairs", CORES, "-f", *FUNCTIONS, "--folds", "3", "--trees", "10"],
    ],
    ids=lambda words: words[0],
)
def test_commands_give_identical_results(cluster, words, capsys):
    def result(*more):
        values.clear_cache()
        assert cli.main([*words, "--json", *more]) == 0
        return json.loads(capsys.readouterr().out) | {"seconds": None}

    before = tasks_run(cluster)
    assert result("--scheduler", cluster.scheduler_address) == result()
    assert tasks_run(cluster) > before


def test_a_model_is_fitted_and_predicts_alike_on_a_cluster(cluster, monkeypatch):
    monkeypatch.setattr("emp_core.learn.model.PART", 50)
    data = emp.load(CORES)
    result, many = emp.classify(data, emp.EMP(FUNCTIONS[::2], resolution=4), folds=2, trees=5), [*data]
    before = tasks_run(cluster)
    with distributed.Client(cluster), parallel_config(backend="dask"):
        remote = result.fit().predict(many)
    assert tasks_run(cluster) > before
    pd.testing.assert_frame_equal(remote, result.fit().predict(many), check_exact=True)


def test_a_function_object_goes_to_the_workers(cluster):
    data = emp.load(CORES)[:20]
    own = emp.Function("parity", "node", lambda graph: graph.node_attributes["age"].round() % 2, "Parity", "")
    model = emp.EMP((own, "forman_ricci"), resolution=5, n_jobs=-1)
    before = tasks_run(cluster)
    with distributed.Client(cluster), parallel_config("dask"):
        remote = model.fit_transform(data)
    assert tasks_run(cluster) > before
    values.clear_cache()
    assert (remote == model.fit_transform(data)).all()


@pytest.mark.parametrize("work", ["features", "pairs"])
def test_a_worker_lost_in_the_middle_changes_nothing(cluster, work, monkeypatch):
    data, killed = emp.load(CORES), []
    monkeypatch.setattr(parallel, "CHUNK_SECONDS", 0.005)

    def compute():
        if work == "features":
            many = [*data] * 30  # or all chunks may be done before the first report
            return pd.DataFrame(emp.GRIL(FUNCTIONS[:2], n_jobs=-1).fit_transform(many))
        found = emp.rank_pairs(data, functions=FUNCTIONS, folds=3, trees=10)
        return found.table.assign(accuracy=found.accuracy)

    def kill_a_busy_worker(fraction, text):
        busy = [worker.address for worker in list(cluster.scheduler.workers.values()) if worker.processing]
        for nanny in cluster.workers.values():
            if not killed and nanny.worker_address in busy:
                killed.append(nanny.worker_address)
                psutil.Process(nanny.pid).kill()

    with distributed.Client(cluster) as client, parallel_config(backend="dask"):
        client.wait_for_workers(2)
        with progress.watch(kill_a_busy_worker):
            remote = compute()
    assert killed
    assert killed[0] not in cluster.scheduler.workers
    pd.testing.assert_frame_equal(remote, compute(), check_exact=True)


def test_a_silent_scheduler_is_reported(monkeypatch, capsys):
    monkeypatch.setattr(inputs, "CONNECT_SECONDS", 1)
    with socket.socket() as taken:  # held but not listening, so that nothing else can answer there
        taken.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{taken.getsockname()[1]}"
        assert cli.main(["features", CORES, "--scheduler", address]) == 1
    assert "No Dask scheduler answered" in capsys.readouterr().err
