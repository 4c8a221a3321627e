"""The ways in and out: an upload, a sample, a TU collection by name, and the bifiltration as a file."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from emp_core import text
from emp_core.data.dataset import Dataset
from emp_core.data.graph import Graph
from emp_core.data.rivet_writer import rivet_text
from emp_core.data.samples import samples, tu_key
from emp_core.data.scc_writer import scc_text
from emp_core.functions.suitable import degrees_of
from pages.session import catalog, jobs, state, uploads
from pages.session.messages import calm, escape
from pages.widgets import downloads
from pages.widgets.dropping import drop_zone

WRITERS = {"RIVET": (rivet_text, ".rivet.txt"), "scc2020": (scc_text, ".scc")}
FORMATS = """
- **Graphs:** edge lists (CSV, TSV, text, xlsx, Parquet) with or without a node table, adjacency lists,
  matrices (also npy, npz, mat), GraphML, GML, GEXF, Pajek, JSON, graph6, Matrix Market.
- **Collections:** several files at once, a zip with a folder per class or a table of subjects, one long
  table with a graph column, time series with a file for each subject, TU and OGB zips, SMILES, SDF.
- **Others:** point clouds, images, proteins (PDB, mmCIF), meshes (OFF, PLY), RIVET and scc2020 files.
- **From EMP Explorer:** a project or a model (.emp).

Any of them may be gzipped. Only this browser can see what you upload.
"""


def show() -> None:
    left, right = st.columns([6, 5], gap="medium", vertical_alignment="center")
    with left:
        _uploader()
    with right, st.container(horizontal=True, gap="xsmall"):
        _samples()
        _export()
    _follow_download()


def _uploader() -> None:
    label = "Drop your data here. Files that belong together go in together."
    busy = uploads.is_reading()  # another upload would take the place of the one being read
    drop_zone(label, "upload", uploads.receive, help=FORMATS, disabled=busy)


def _samples() -> None:
    def choose(key: str) -> None:
        uploads.dismiss()
        catalog.choose_data(key)
        st.session_state["sample-list"] = False

    popover = st.popover("Samples", icon=":material/category:", key="sample-list", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=620, gap="xsmall"):
        _tu_collection()
        for key, sample in samples().items():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.button(escape(sample.title), key=f"sample-{key}", width=210, on_click=choose, args=(key,))
                st.caption(escape(sample.description))


def _tu_collection() -> None:
    def fetch() -> None:
        from emp_core.data.downloads import fetch_collection

        name = st.session_state["tu-name"]
        st.session_state["sample-list"] = False
        jobs.start("download", None, partial(fetch_collection, name), f"Fetching {name}").ended.wait(
            jobs.PATIENCE
        )

    with st.form("tu", border=False), st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        help = "Downloaded once from TUDataset. It is then among the samples, and works offline."
        st.text_input(
            "TU collection", key="tu-name", placeholder="MUTAG, PROTEINS, IMDB-BINARY, …", help=help
        )
        st.form_submit_button("Fetch", on_click=fetch)


def _follow_download() -> None:
    job = jobs.find("download", None)
    has_ended = job is not None and not job.running
    if has_ended:
        jobs.forget("download", None)
    if path := jobs.follow(job):
        catalog.choose_data(tu_key(path))
        st.rerun()


def _export() -> None:
    popover = st.popover("Export", icon=":material/download:", key="rivet-export", on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=340), calm():
        choice = state.current()
        first, second = choice.functions
        form = st.segmented_control(
            "Format", list(WRITERS), default="RIVET", required=True, key="export-format"
        )
        st.caption(
            f"The chosen graph's bifiltration by {escape(first)} and {escape(second)}, with exact grades. "
            "Vertices are numbered from 0, in the order of the nodes."
        )
        degree = _export_degree(choice)
        key = (choice.source.key, choice.index, choice.functions, choice.cliques, form, degree)
        write, suffix = WRITERS[form]
        work = partial(
            _bifiltration_file, partial(write, degree=degree), choice.graph, first, second, choice.cliques
        )
        content = jobs.compute("export", key, work, f"Writing the {form} file")
        name = downloads.file_name(choice.graph.name or f"{choice.source.title}_{choice.index}", suffix)
        label = f"Download ({text.number(round(len(content) / 1000, 1))} kB)"
        st.download_button(label, content, name, "text/plain", type="primary", on_click="ignore")


def _export_degree(choice: state.Choice) -> int | None:
    """An imported complex goes out with whatever it brought."""
    degrees = degrees_of(Dataset([choice.graph]), choice.functions, choice.cliques)
    if 2 not in degrees or choice.graph.kind == "complex":
        return None
    help = "Another program needs them to find the cavities. Components and cycles need only triangles."
    return 2 if st.toggle("With tetrahedra", key="export-tetrahedra", help=help) else 1


def _bifiltration_file(
    write: Callable[..., str], graph: Graph, first: str, second: str, cliques: bool
) -> bytes:
    from emp_core.topology.grading import bifiltration

    return write(bifiltration(graph, first, second, cliques), (first, second)).encode()
