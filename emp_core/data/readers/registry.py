"""The file formats. A new one is a function `read(source, reading) -> Batch` and one entry here."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading
from emp_core.errors import InputError


@dataclass(frozen=True)
class Format:
    title: str
    reader: str  # module.function under emp_core.data.readers, imported on first use
    suffixes: str
    signature: bytes = b""  # a pattern for the start of the file, which counts for more than its suffix

    @property
    def read(self) -> Callable[[InputFile, Reading], Batch]:
        module, function = self.reader.rsplit(".", 1)
        return getattr(import_module(f"emp_core.data.readers.{module}"), function)


_COMMENTS = rb"(?:[ \t]*(?:[#%][^\n]*)?\n)*[ \t]*"

TABLE = Format(
    "table",
    "tables.delimited.read_table",
    ".csv .tsv .tab .txt .dat .edges .edgelist .el .ncol .smi .smiles .xyz .parquet .pq .1d",
)
FORMATS = (
    Format("NumPy array", "formats.npy.read_npy", ".npy", rb"\x93NUMPY"),
    Format("NumPy arrays", "formats.npy.read_npz", ".npz"),
    Format("MATLAB", "formats.matlab.read_matlab", ".mat", rb"MATLAB \d\.\d MAT-file"),
    Format(
        "OFF", "formats.meshes.read_off", ".off", _COMMENTS + rb"(?-i:(ST)?C?N?4?n?OFF)(\s*\n|\d)\s*[\d#]"
    ),
    Format("PLY", "formats.meshes.read_ply", ".ply", rb"ply\s*\nformat "),
    Format(
        "mmCIF",
        "formats.structures.read_mmcif",
        ".cif .mmcif",
        _COMMENTS + rb"data_\S*\s*\n" + _COMMENTS + rb"(_|loop_)",
    ),
    Format(
        "PDB",
        "formats.structures.read_pdb",
        ".pdb .ent",
        rb"(.*\n)*?(?-i:ATOM  |HETATM)[ \d]{5} .{18}( *-?\d+\.\d{3}){3}",
    ),
    Format("scc2020", "formats.scc.read_scc", ".scc .scc2020", _COMMENTS + rb"scc2020\s"),
    Format(
        "image",
        "formats.pictures.read_picture",
        ".png .jpg .jpeg .bmp .gif .tif .tiff .webp",
        rb"\x89PNG|\xff\xd8\xff",
    ),
    Format(
        "GraphML",
        "formats.graphml.read_graphml",
        ".graphml .graphmlz .xml",
        rb"(?s)\s*(<.*)?<(\w+:)?graphml\b",
    ),
    Format("GEXF", "formats.gexf.read_gexf", ".gexf", rb"(?s)\s*(<.*)?<(\w+:)?gexf\b"),
    Format(
        "GML", "formats.gml.read_gml", ".gml", _COMMENTS + rb"((creator|version)\b[^\n]*+\s++)*graph\s*\["
    ),
    Format(
        "Pajek", "formats.pajek.read_pajek", ".net .paj .pajek", _COMMENTS + rb"\*(vertices\s+\d|network\b)"
    ),
    Format("JSON", "formats.json_graphs.read_json", ".json .cyjs .jsonl", rb"\s*(\[\s*)?\{\s*\""),
    Format("Matrix Market", "formats.matrix_market.read_matrix_market", ".mtx .mm", rb"\s*%+ ?MatrixMarket"),
    Format("graph6", "formats.graph6.read_graph6", ".g6 .graph6 .s6 .sparse6", rb">>(graph|sparse)6<<"),
    Format("SDF", "formats.sdf.read_sdf", ".sdf .sd .mol", rb"([^\n]*\n){3}[ \d]+V[23]000"),
    Format(
        "RIVET",
        "formats.rivet.read_rivet",
        ".rivet",
        _COMMENTS
        + rb"(--[a-z]+\b|-[xyH] \d+\n|(bifiltration|firep)\s*\n|points\s*\n\s*\d+\s*\n|metric\s*\n)",
    ),
    Format(
        "networkx edge list",
        "formats.neighbor_lists.read_networkx_edges",
        "",
        _COMMENTS + rb"([^\n{,\t]+ |[^\n,]+,[^\n,]+,|[^\n\t]+\t[^\n\t]+\t)\{('[^\n]*)?\}\s",
    ),
    Format("adjacency list", "formats.neighbor_lists.read_adjacency_list", ".adjlist"),
    Format("SIF", "formats.neighbor_lists.read_sif", ".sif"),
    TABLE,
)

_SAVE_AS_GRAPH = "Save the graph as GraphML or as a CSV edge list."
UNSUPPORTED = {
    ".pkl .pickle .gpickle .pt .pth": f"a pickle can run code, so it is never opened. {_SAVE_AS_GRAPH}",
    ".xls .xlsx .xlsb .ods .numbers": "this spreadsheet cannot be read. Save it again as .xlsx or CSV.",
    ".h5 .hdf5 .rds .rdata": "this format is not supported. Save it as .npy or CSV.",
    ".dot .gv .gephi .cys .gdf .dl .vna .tgf .cx .lgl": f"this format is not supported. {_SAVE_AS_GRAPH}",
    ".obj .stl .glb .gltf .vtk": "this mesh format is not supported. Save it as PLY or OFF.",
    ".dimacs .pdf .doc .docx .html .htm .svg .md .py .7z .rar": "this is not a supported format of data.",
}
# Known by their first bytes, whatever their suffix. Most are what a failed download leaves.
NOT_DATA = {
    rb"\s*<(!doctype html|html)": "this is a web page, not data. Download the raw file.",
    rb"version https://git-lfs": "this is a Git LFS pointer, not data. Run git lfs pull.",
    rb'\s*\[\s*\{\s*"(numberVerification|CXVersion|metaData)"': (
        f"Cytoscape's CX format is not supported. {_SAVE_AS_GRAPH}"
    ),
    rb"(c\b[^\n]*\n|\n)*p (edges?|sp|col|max|min|tw) +\d+ +\d+": f"DIMACS is not supported. {_SAVE_AS_GRAPH}",
    rb"%PDF-": "this is a PDF, not data.",
}


def recognize(source: InputFile) -> Format | None:
    """The format that a file's first bytes or its suffix name."""
    head = source.head
    for entry in FORMATS:
        if entry.signature and re.match(entry.signature, head, re.IGNORECASE):
            return entry
    if source.is_konect:
        return TABLE
    return next((entry for entry in FORMATS if source.suffix in entry.suffixes.split()), None)


def format_of(source: InputFile) -> Format:
    """The file's format. A file that names none is tried as a table."""
    if not source.content.strip():
        raise InputError("the file is empty.")
    for signature, cause in NOT_DATA.items():
        if re.match(signature, source.head, re.IGNORECASE):
            raise InputError(cause)
    if entry := recognize(source):
        return entry
    for suffixes, cause in UNSUPPORTED.items():
        if source.suffix in suffixes.split():
            raise InputError(cause)
    return TABLE
