"""Canvas's file names: `lastfirst_ID_UPLOAD_file`, with `_LATE` before the id, or `anon_CODE` for both.

Two numbers between underscores are little to go on, so this also says when names only look like Canvas's.
"""

import re
from collections import Counter, defaultdict
from pathlib import Path

from ...errors import LinRegError
from ..work.submission import is_code
from .download import Entry, Upload, are_rivals
from .tables import read_table

REST = r"_((?P<number>\d{1,20})_|(?=(text|link)\.html$))(?P<file>.+)"
NAMED = r"(?P<late>_?LATE|_late)?_(?P<id>\d{1,20})" + REST
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^\W_]{5}))" + REST, re.DOTALL)
SHORTEST_NAME = re.compile(r"(?P<name>.*?)" + NAMED, re.DOTALL)
# Canvas keeps `_12_` out of a name, but a name such as team_2 may end in a number.
NUMBERED_NAME = re.compile(r"(?P<name>.*?_\d{1,20})" + NAMED, re.DOTALL)
SECOND_UPLOAD = re.compile(r"-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.[A-Za-z]\w*)+$)")
DATE = re.compile(r"(^|_)20\d\d_(1[0-2]|[1-9])_([1-3]?\d_|$)")


def read_canvas(entries: list[Entry]) -> list[Upload]:
    anonymous = [upload for entry in entries if (upload := reading(ANONYMOUS, entry))]
    if any(not str(upload.id).isdigit() for upload in anonymous):
        return anonymous
    choices = [found for entry in entries if (found := name_readings(entry))]
    known = {(found[0].name, found[0].id) for found in choices if len(found) == 1}
    choices = [[u for u in found if (u.name, u.id) in known] or found for found in choices]
    return [first._replace(rival=next(iter(others), None)) for first, *others in choices]


def settled(uploads: list[Upload], gradebook: Path | None) -> list[Upload]:
    """Where a name allows two ids, only the course's own list of ids can say whose work it is."""
    ids = course_ids(gradebook) if gradebook else set()
    found = []
    for upload in uploads:
        if rival := upload.rival:
            if (upload.id in ids) == (rival.id in ids):
                cure = "Export Canvas's gradebook and name it with --worksheet, or rename the file"
                if gradebook:
                    cure = (
                        f"{gradebook.name} has {'both' if rival.id in ids else 'neither'}, so rename the file"
                    )
                raise LinRegError(
                    f"{upload.entry.name} may be the work of the Canvas user {upload.id} or of {rival.id}. "
                    f"{cure}: for {upload.id}, put a letter before {rival.number}; for {rival.id}, take the "
                    f"_ out before {upload.id}. If it is not from Canvas, add --platform plain"
                )
            upload = upload if upload.id in ids else rival
        found.append(upload)
    return with_own_names(found)


def course_ids(gradebook: Path) -> set[str]:
    try:
        rows = [[cell.strip() for cell in row] for row in read_table(gradebook, has_ids).values()]
        if not rows:
            raise LinRegError("it has no ID column")
    except LinRegError as error:
        raise LinRegError(f"{gradebook} cannot be used as a gradebook from Canvas: {error}") from None
    column = [cell.upper() for cell in rows[0]].index("ID")
    return {cell for row in rows[1:] for cell in row[column : column + 1]}


def has_ids(row: list[str]) -> bool:
    return "ID" in (cell.strip().upper() for cell in row)


def with_own_names(uploads: list[Upload]) -> list[Upload]:
    """Canvas adds `-1` to a name that the student has used before, but a file may really be called so.

    Code gets the shorter name unless the work calls it by the longer. Any other file gets both.
    """
    named = []
    for own in by_student(sorted(uploads, key=lambda upload: -upload.number)):
        taken = {upload.file for upload in own}
        for upload in own:
            file = Path(upload.file or "")
            shorter = upload._replace(file=SECOND_UPLOAD.sub("", upload.file or ""))
            if shorter.file == upload.file or upload.entry.is_folder:
                named.append(upload)
            elif is_code(file) or upload.entry.is_zip:
                named.append(upload if is_run(file.stem, own) else shorter)
            else:
                named += [upload] if shorter.file in taken else [upload, shorter]
                taken.add(shorter.file)
    return named


def by_student(uploads: list[Upload]) -> list[list[Upload]]:
    students = defaultdict(list)
    for upload in uploads:
        students[upload.id].append(upload)
    return list(students.values())


def is_run(stem: str, uploads: list[Upload]) -> bool:
    call = re.compile(
        rb"(\brun\b|run_path|import_module|open)[^\n]{0,200}?"
        + re.escape(stem.encode(errors="replace"))
        + rb"(?![\w-])"
    )
    return any(call.search(code) for upload in uploads for code in upload.entry.code())


def name_readings(entry: Entry) -> list[Upload]:
    """
    >>> [(u.name, u.id, u.file) for u in name_readings(Entry("team_2_104_9002_ex1-1.py", False, list))]
    [('team', '2', '9002_ex1-1.py'), ('team_2', '104', 'ex1-1.py')]
    """
    if not (first := reading(SHORTEST_NAME, entry)):
        return []
    second = reading(NUMBERED_NAME, entry)
    if not second or second.name != f"{first.name}_{first.id}" or f"_{second.id}_0" in entry.name:
        return [first]
    return [second] if str(first.id).startswith("0") else [first, second]


def reading(pattern: re.Pattern[str], entry: Entry) -> Upload | None:
    if not (match := pattern.fullmatch(entry.name)):
        return None
    file, late = match["file"], "late" if match["late"] else ""
    return Upload(entry, match["name"], match["id"], file, number=int(match["number"] or 0), late=late)


def possible(uploads: list[Upload]) -> list[Upload]:
    """Those that Canvas could have named: an id has one name, and an upload's number one file."""
    names, files = defaultdict(set), defaultdict(set)
    shared = {number for number, count in Counter(u.number for u in uploads).items() if number and count > 1}
    for upload in (upload for upload in uploads if not upload.rival):
        names[upload.id].add(upload.name)
        if upload.number in shared:  # as the members of a group may
            files[upload.number].add((upload.file, hash(tuple(upload.entry.code()))))
    return [
        upload
        for upload in uploads
        if not is_padded_or_a_date(upload)
        and not (upload.entry.is_folder and upload.number < 100)
        and (upload.rival or (len(names[upload.id]) == 1 and len(files[upload.number]) <= 1))
    ]


def is_padded_or_a_date(upload: Upload) -> bool:
    start = upload.entry.name[: prefix_length(upload)]
    return bool(re.search(r"_0\d*_(\d+_)?$", start)) or bool(DATE.search(start))


def prefix_length(upload: Upload) -> int:
    numbers = re.search(rf"_{upload.id}_(0*{upload.number}_)?", upload.entry.name)
    return numbers.end() if numbers else 0


def may_be_several_students(uploads: list[Upload]) -> list[Upload]:
    """The files of a supposed student that look like the work of several, if nothing says otherwise."""
    if any(upload.late or not upload.number or not str(upload.id).isdigit() for upload in uploads):
        return []  # only Canvas writes such names
    if any(upload.rival for upload in uploads):
        return []  # `settled` asks about those
    students = by_student(uploads)
    owners = Counter(file for own in students for file in {upload.file for upload in own})
    usual = max(owners.values()) > 1 and len({upload.name for upload in uploads}) > 1
    for own in students:
        entries = [u.entry._replace(name=u.entry.name[prefix_length(u) :]) for u in own]
        if len({entry.name for entry in entries}) < len(own) or (not usual and are_rivals(entries)):
            return own
    return []
