"""Which of the files beside the instructor's notebook its handout needs, judged by what its text names."""

import os
import re
from pathlib import Path, PurePosixPath

from ..handout.course_files import without_answers
from ..handout.master import Master
from ..work.submission import is_notebook

QUOTED = re.compile(r"""(?=["'(`]([^"'`()\n]{1,200})["')`])""")
IMPORTED = re.compile(r"(?m)^\s*(?:from +(\w+)[\w.]* +import\b|import +(.+)|%run +(\w+))")
WRITES = re.compile(r"""(?:\.to_\w+|\bsave\w*|\bdump)\([^)\n]*|\bopen\([^)\n]*, *(?:mode=)?["'][wax]b?["']""")


def needed_files(solution: Path, master: Master) -> list[Path]:
    """Not a module that only an answer imports, a file that only a test names, or one that is written."""
    home = solution.parent.resolve()
    given = master.handed_out()
    answers = "\n".join(each.parts.having("answer") for each in master.cells if each.cell.kind == "code")
    code = "\n".join(cell.text for cell in given if cell.kind == "code")
    folders = [home, *(path for path in named_in_text(code + answers, [home]) if path.is_dir())]
    modules: list[Path] = []
    for text in (texts := [code]):
        for module in imported_by(text, folders):
            if module not in modules:
                modules.append(module)
                files = sorted(module.rglob("*.py")) or [module]
                texts += [
                    without_answers(PurePosixPath(f.name), f.read_bytes()).data.decode(errors="replace")
                    for f in files
                ]
    everything = "\n".join([*texts, answers])
    written = named_in_text("\n".join(WRITES.findall(everything)), folders)
    data = [p for p in named_in_text(everything, folders) if p not in written and p.suffix != ".py"]
    prose = "\n".join(cell.text for cell in given if cell.kind != "code")
    data += [path for path in named_in_text(prose, [home]) if path.is_file()]
    data += [(home / name).resolve() for name in master.files]
    data = [path for path in data if home in path.parents and path.exists() and not is_notebook(path)]
    is_opened = {parent for path in [*data, *modules] for parent in path.parents}
    tests = named_in_text("\n".join(each.parts.having("hidden") for each in master.cells), folders)
    kept_back = {*written, *tests} - {*data}
    chosen = [
        part for path in [*modules, *data] if path not in is_opened for part in all_but(path, kept_back)
    ]
    return list(dict.fromkeys(chosen))


def all_but(path: Path, kept_back: set[Path]) -> list[Path]:
    """A folder is named whole, unless something in it must stay behind."""
    if not any(path in other.parents for other in kept_back):
        return [path]
    return [part for inner in sorted(set(path.iterdir()) - kept_back) for part in all_but(inner, kept_back)]


def named_in_text(text: str, folders: list[Path]) -> list[Path]:
    """The files and folders that are there. A name such as "data/{k}.csv" stands for its folder."""
    names = dict.fromkeys(re.sub(r"[^/]*[{%*].*", "", name.strip()) for name in QUOTED.findall(text))
    paths = (
        folder / name for name in names for folder in folders if name.strip("./") and not os.path.isabs(name)
    )
    return [path.resolve() for path in paths if os.path.exists(path)]


def imported_by(text: str, folders: list[Path]) -> list[Path]:
    names = [
        name.split()[0].split(".")[0]
        for found in IMPORTED.findall(text)
        for name in "".join(found).split(",")
        if name.strip()
    ]
    places = ([folder / part for folder in folders for part in (f"{name}.py", name)] for name in names)
    return [path for own in places for path in [p for p in own if p.is_file() or any(p.glob("*.py"))][:1]]
