"""A handout's cells: their marks, the notebook that students get, and the grader's own copy."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ..model import NotebookCell, Sheets
from ..work.sources import parts, saved_cells

SHEETS = "handout.json"  # where the grader's own copy of the cells is kept
MARK = "linreg"  # the key of a cell's metadata. Its id is the same, but a pasted cell gets a new id
KERNEL = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def cells_in(data: bytes) -> list[NotebookCell]:
    cells = []
    for number, (part, saved) in enumerate(zip(parts(".ipynb", data), saved_cells(data)), 1):
        saved["metadata"] = saved.get("metadata") or {}
        mark = str(saved["metadata"].get(MARK) or saved.get("id") or "")
        cells.append(NotebookCell(part.kind, part.text, mark=mark, number=number, saved=saved))
    return cells


def with_marks(name: str, cells: Iterable[NotebookCell]) -> list[NotebookCell]:
    """A mark comes from the notebook's name and from the cell's question or text, and not from its place."""
    seen, marked = Counter[str](), []
    for cell in cells:
        seen[what := cell.question or squashed(cell.text)] += 1
        digest = hashlib.sha256(ascii((name, what, seen[what])).encode()).hexdigest()
        marked.append(cell._replace(mark=digest[:12]))
    return marked


def squashed(text: str) -> str:
    return " ".join(text.split())


def notebook_text(cells: Iterable[NotebookCell], is_locked: bool = False) -> str:
    """It has no outputs. Of all else that the cells came with, only the pictures that they show are kept."""
    written = []
    for cell in cells:
        metadata: dict[str, Any] = {MARK: cell.mark}
        if is_locked:
            metadata["deletable"] = False
            if cell.kind != "code" and not cell.question:
                metadata["editable"] = False
        entry: dict[str, Any] = {
            "cell_type": cell.kind,
            "id": cell.mark,
            "metadata": metadata,
            "source": cell.text.splitlines(True),
        }
        if cell.kind == "code":
            entry |= {"execution_count": None, "outputs": []}
        elif pictures := shown_attachments(cell):
            entry["attachments"] = pictures
        written.append(entry)
    content = {"cells": written, "metadata": KERNEL, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(content, ensure_ascii=False, indent=1) + "\n"


def shown_attachments(cell: NotebookCell) -> Mapping[str, Any]:
    attached = cell.saved.get("attachments") or {}
    return {
        name: data for name, data in attached.items() if f"attachment:{name}" in cell.text.replace("%20", " ")
    }


def sheets_json(sheets: Sheets) -> dict[str, Any]:
    return {name: [[c.kind, c.text, c.question, c.mark] for c in cells] for name, cells in sheets.items()}


def sheets_text(sheets: Sheets) -> str:
    """The file that an assignment's key `handout` names."""
    return json.dumps({"format": 1, "notebooks": sheets_json(sheets)}, ensure_ascii=False, indent=1) + "\n"
