"""The `emp` command's options. Each command's module is imported only once it is chosen."""

import argparse
import gc
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from emp_core.commands import projects, reading_flags, serve
from emp_core.errors import InputError
from emp_core.learn import defaults

FAILED, UNUSABLE, INTERRUPTED = 1, 2, 130

_EXAMPLES = """\
examples:
  emp                                       open the dashboard
  emp info edges.csv nodes.csv
  emp features MUTAG.zip -f katz forman_ricci -o features.csv
  emp classify MUTAG.zip -f hks forman_ricci --summary betti gril
  emp evaluate esol.csv --target logSolubility --split scaffold --save model.emp
  emp predict model.emp new.csv -o predictions.csv
  emp pairs MUTAG.zip --script best_pairs.py
  emp groups scans/ subjects.csv --by group --adjust age site
  emp changes messages.txt --window 7D

exit codes: 0 done, 1 failed, 2 unusable input or option, 130 interrupted"""


def _add_serving(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, help="default: 8501, or the next free one")
    add("--address", default="127.0.0.1", help="where to listen (default: 127.0.0.1, this computer only)")
    add(
        "--allow-host",
        action="append",
        metavar="NAME",
        help="a name that visitors type to reach it; repeatable",
    )
    add("--base-path", metavar="PATH", help="serve under this path, as behind a proxy: tools/emp")
    add("--no-browser", "--headless", action="store_true", help="do not open a browser")
    serve.add_keeping_flags(parser)


def _add_reading(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="files, folders or zips, read together")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress bar and no notes")
    reading_flags.add_flags(parser)


def _add_features(parser: argparse.ArgumentParser) -> None:
    group, usual = parser.add_argument_group("features"), {}

    def add(*flags: str, **settings: Any) -> None:
        option = group.add_argument(*flags, **settings)
        usual[option.dest] = option.default

    parser.set_defaults(feature_defaults=usual)
    functions = "one to three, which `emp info` lists; add :desc to sweep downward; repeat for several pairs"
    add("-f", "--functions", nargs="+", action="append", metavar="NAME", help=functions)
    summaries = (
        "betti (default), landscape, silhouette, entropy, image, gril, euler, betti_measure or rank_measure; "
        "several go side by side"
    )
    add("--summary", nargs="+", default=["betti"], metavar="NAME", help=summaries)
    add("--both-orders", action="store_true", help="add the surfaces of the swapped pair")
    add("--degrees", nargs="+", type=int, default=[0, 1], choices=(0, 1, 2), help="(default: 0 1)")
    add("--resolution", type=int, metavar="N", help="thresholds per function (default: 50, and 100 for gril)")
    add("--thresholds", choices=("auto", "quantile", "uniform"), default="auto", help="(default: auto)")
    add(
        "--scale",
        choices=("dataset", "graph"),
        default="dataset",
        help="graph maps each one's values to [0, 1]",
    )
    add("--no-cliques", dest="cliques", action="store_false", help="leave triangles out")
    add("--sizes", action="store_true", help="add the numbers of nodes and edges")
    add("--centers", type=int, metavar="N", help="gril: along each axis (default: 10)")
    add("--ranks", type=int, metavar="N", help="gril: the largest k (default: 5)")
    add("--ell", type=int, metavar="N", help="gril: the worm's length (default: 2)")
    add("--worm", choices=("band", "squares"), help="gril: the worm's shape (default: band)")


def _add_validation(parser: argparse.ArgumentParser, trees: int) -> None:
    add = parser.add_argument_group("experiment").add_argument
    target = "a column to predict: classes or numbers; repeatable (default: the labels)"
    add("--target", nargs="+", action="extend", metavar="COLUMN", help=target)
    split = (
        "random, scaffold, blocks, group:COLUMN, time:COLUMN or given:COLUMN "
        "(default: blocks of windows, by subject, or else random)"
    )
    add("--split", help=split)
    metric = "(default: rmse for numbers, roc_auc if one class has over 70%%, else accuracy)"
    add(
        "--metric",
        choices=defaults.METRIC_NAMES,
        metavar="NAME",
        help=f"{', '.join(defaults.METRIC_NAMES)} {metric}",
    )
    add("--folds", type=int, metavar="N", help=f"(default: {defaults.FOLDS}, or as many as fit)")
    add("--trees", type=int, default=trees, metavar="N", help="in a forest (default: %(default)s)")
    add("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")
    add("--save", metavar="FILE.emp", help="fit on all the graphs, and save the model for `emp predict`")
    add("--script", metavar="FILE.py", help="write a scikit-learn script that repeats the run")


def _add_evaluation(parser: argparse.ArgumentParser, baselines: bool) -> None:
    add = parser.add_argument
    add("--model", choices=defaults.MODELS, default="forest", help="(default: forest)")
    add("--repeats", type=int, default=1, metavar="N", help="of the folds, shuffled anew (default: 1)")
    more = "also score counts on the grid, each function alone and the usual features"
    add("--baselines", action=argparse.BooleanOptionalAction, default=baselines, help=more)
    _add_validation(parser, defaults.TREES)
    _add_features(parser)


def _add_module(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-f", "--functions", nargs=2, metavar="NAME", help="(default: a pair that suits the data)")
    add("-o", "--output", metavar="FILE.csv", help="(default: standard output)")
    add("--summands", action="store_true", help="write the summands, the most lasting first")
    add("--degrees", nargs="+", type=int, default=[0, 1], choices=(0, 1, 2), help="(default: 0 1)")
    add("--graph", nargs="+", type=int, metavar="N", help="only these graphs, counted from 0")
    add("--resolution", type=int, metavar="N", help="thresholds per function (default: exact grades)")
    add("--no-cliques", dest="cliques", action="store_false", help="leave triangles out")
    add("--seconds", type=float, default=10.0, help="for splitting one module (default: %(default)g)")


def _add_map(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="FILE.csv", help="write a row for every graph")
    add("--top", type=int, default=10, metavar="N", help="rows to print (default: 10)")
    clusters = "also find clusters: N from 2 to 8, or without N the number that fits best"
    add("--clusters", type=int, nargs="?", const=0, metavar="N", help=clusters)
    add("--near", type=int, metavar="GRAPH", help="list the nearest neighbors of this graph, counted from 0")
    add("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")
    _add_features(parser)


def _add_distances(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help=".csv or .npy (default: standard output)")
    kinds = "between features (default), the EMP paper's, or the matching distance"
    add("--distance", choices=("features", "wasserstein", "matching"), default="features", help=kinds)
    _add_features(parser)


def _add_group_test(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--by", metavar="COLUMN", help="groups or a number (default: the labels)")
    add("--adjust", nargs="+", action="extend", metavar="COLUMN", help="covariates, such as age and site")
    add("--groups", nargs="+", metavar="VALUE", help="compare only these, in this order")
    add("--subjects", metavar="COLUMN", help="whose graphs belong together (default: one named for subjects)")
    add("--permutations", type=int, default=defaults.PERMUTATIONS, metavar="N", help="(default: %(default)s)")
    add("--tried", type=int, default=1, metavar="N", help="correct for this many runs, this one included")
    add("--seed", type=int, default=0, help="the same seed gives the same result (default: 0)")
    add("-o", "--output", metavar="FILE.csv", help="write every cell's difference and corrected p")
    _add_features(parser)


def _add_changes(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--beyond-size", action="store_true", help="look only at what the number of edges does not explain")
    add("--top", type=int, default=5, metavar="N", help="the most changes to print (default: 5)")
    _add_features(parser)


def _add_workers(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("workers").add_argument
    add("-j", "--jobs", type=int, default=-1, metavar="N", help="threads (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this dask.distributed cluster, with the same results")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="emp",
        description="Explore bifiltrations of graphs. With no command, it opens the dashboard.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")

    _add_serving(command("serve", "open the dashboard"))
    projects.add_flags(command("projects", "list saved work, or open a project file"))
    info = command("info", "show how files are read, and their functions")
    features = command("features", "write EMP or GRIL features as CSV or NPZ")
    module = command("module", "write each graph's signed barcode, or its summands")
    evaluate = command("evaluate", "score features on held-out graphs, and say if topology adds anything")
    classify = command("classify", "the same for classes, with only the quick baselines")
    pairs = command("pairs", "rank every pair of functions")
    atlas = command("map", "list a collection's most unusual graphs, clusters and neighbors")
    distances = command("distances", "write the distances between all graphs as CSV or NPY")
    groups = command("groups", "test whether groups of graphs differ, and in which cells")
    changes = command("changes", "find the windows of time at which a graph changes most")
    predict = command("predict", "predict new graphs with a saved model")
    predict.add_argument("model", metavar="MODEL", help="a file that --save or the dashboard wrote")
    predict.add_argument("-o", "--output", metavar="FILE.csv", help="(default: standard output)")
    computing = (features, evaluate, classify, pairs, atlas, distances, groups, changes, predict)
    for each in (info, module, *computing):
        _add_reading(each)

    features.add_argument("-o", "--output", metavar="FILE", help=".csv or .npz (default: standard output)")
    features.add_argument("--save-grid", metavar="FILE", help="also save the fitted thresholds and settings")
    features.add_argument(
        "--grid", metavar="FILE", help="use a saved grid, so that the columns mean the same"
    )
    _add_features(features)

    _add_evaluation(evaluate, baselines=True)
    _add_evaluation(classify, baselines=False)

    _add_module(module)
    _add_map(atlas)
    _add_distances(distances)
    _add_group_test(groups)
    _add_changes(changes)

    add = pairs.add_argument
    add("-f", "--functions", nargs="+", metavar="NAME", help="try only these (default: every usable one)")
    add("--also", nargs="+", default=(), metavar="NAME", help="try these too, such as formulas")
    budget = "estimated seconds to spend on costly functions (default: %(default)g)"
    add("--budget", type=float, default=defaults.BUDGET, metavar="SECONDS", help=budget)
    add("--no-nested", dest="nested", action="store_false", help="rank only, with no held-out estimate")
    add("--top", type=int, default=10, metavar="N", help="rows to print (default: 10)")
    add("-o", "--output", metavar="FILE.csv", help="write the whole leaderboard")
    _add_validation(pairs, defaults.NESTED_TREES)
    for each in computing:
        _add_workers(each)
    return parser


def _fail(message: object, code: int) -> int:
    from emp_core.commands.terminal import warn

    warn(f"emp: {message}")
    return code


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    options = build_parser().parse_args(words)
    if options.version:
        from importlib.metadata import version

        print("emp-explorer", version("emp-explorer"))
        return 0
    try:
        import_module(f"emp_core.commands.{options.command}").run(options)
        sys.stdout.flush()
    except InputError as error:
        return _fail(error, UNUSABLE)
    except KeyboardInterrupt:
        return _fail("interrupted.", INTERRUPTED)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except MemoryError:
        return _fail("there is not enough memory. Try a lower resolution or less data.", FAILED)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else error, FAILED)
    return 0


def start() -> NoReturn:
    """`main` as a process of its own."""
    code = main()
    if code != 0 and threading.active_count() > 1:
        # Python would wait for work that was left behind, and the compiler cannot be stopped.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)
    gc.freeze()  # or the exit spends half a second on looking for garbage
    sys.exit(code)


if __name__ == "__main__":
    start()
