"""Who handed in what. Where a download can be read in two ways, this stops rather than guess."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...errors import LinRegError
from ...text import how_many, listed
from ..work.submission import BAD_ZIP, File, Submission, is_clutter, is_code, submission_at
from . import canvas
from .download import Entry, Upload, are_rivals, open_download, zip_entries
from .output import SAVED
from .platforms import PLATFORMS, with_usernames

TELLING = [name for name, platform in PLATFORMS.items() if platform.is_telling]


class Roster(NamedTuple):
    platform: str
    submissions: list[Submission]
    warnings: list[str]
    left_out: dict[str, str]  # the entries that are not graded, and why
    within: str = ""  # the folder or zip inside the download that holds the class

    def summary(self) -> str:
        late = sum(bool(s.late) for s in self.submissions)
        where = f"{self.within} in it " if self.within else ""
        found = how_many(len(self.submissions), "student") + (f", {late:,} of them late" if late else "")
        return f"Read {where}as {PLATFORMS[self.platform].title}. Found {found}."


def named_roster(paths: list[Path]) -> Roster:
    """Submissions that are named one by one. Two with one name are told apart by their paths."""
    submissions = {path: submission_at(path) for path in paths}
    named_too = {path.resolve() for path in paths}
    submissions = {path: by_itself(submission, named_too) for path, submission in submissions.items()}
    namesakes = Counter(submission.name for submission in submissions.values())
    named = [s._replace(name=str(path)) if namesakes[s.name] > 1 else s for path, s in submissions.items()]
    return Roster("plain", named, [], {})


def by_itself(submission: Submission, named: set[Path]) -> Submission:
    """A file brings along what it imports, but not the work of another student of the same run."""
    if not submission.main or len(named) == 1:
        return submission
    try:
        main, *imported = submission.files()
    except (LinRegError, OSError):  # its grade will say what is wrong with it
        return submission
    borrowed = [file for file in imported if named & (lineage(file) - lineage(main))]
    if not borrowed:
        return submission
    names = listed([str(file.path) for file in borrowed])
    return submission._replace(
        files=partial(list, [main, *(file for file in imported if file not in borrowed)]),
        doubts=(f"It imports {names}, which is graded as another student's work, and so was left out.",),
    )


def lineage(file: File) -> set[Path]:
    """Where a file lies on the disk, and the folders above it."""
    return {file.origin.resolve(), *file.origin.resolve().parents} if file.origin else set()


def read_roster(source: Path, platform: str | None, ours: list[Path], export: Path | None = None) -> Roster:
    """`ours` are the instructor's own files and folders, which may lie among the students'.

    `export` is the table of the class that the platform gave.
    """
    warnings: list[str] = []
    left_out: dict[str, str] = {}
    entries, within = tidied(open_download(source, ours, warnings), left_out), PurePosixPath()
    while wrapper := wrapper_among(entries, platform, zipped=source.is_file() and not within.parts):
        left_out |= {e.name: "it lies beside the class" for e in entries if e.name != wrapper.name}
        entries, within = tidied(wrapper.inside(), left_out), within / wrapper.name
    if not entries:
        raise LinRegError(f"{source} holds no submissions")
    platform = platform or recognised(entries)
    uploads = PLATFORMS[platform].read(entries)
    if platform != "plain" and not uploads:
        raise LinRegError(f"nothing in {source} is named as in {PLATFORMS[platform].title}: check --platform")
    if platform == "canvas":
        uploads = canvas.settled(uploads, export)
    if platform == "github":
        uploads = with_usernames(uploads, within.name or source.resolve().stem, warnings)
    for entry in others(entries, uploads):
        if platform == "plain" or entry.may_hold_code():
            uploads.append(Upload(entry, entry.name, None))
        else:
            left_out[entry.name] = "it has no student's name and holds no code"
    submissions = sorted(students(uploads, left_out), key=lambda s: (s.name.casefold(), s.name))
    return Roster(platform, submissions, warnings, left_out, str(within) if within.parts else "")


def tidied(entries: list[Entry], left_out: dict[str, str]) -> list[Entry]:
    """Without what no student handed in. A student's name may begin with a dot, as a hidden file's does."""
    hidden = [entry for entry in entries if is_clutter(entry.name)]
    named = [
        u for p in TELLING for u in PLATFORMS[p].read([e for e in hidden if not e.name.startswith("._")])
    ]
    dropped = {entry.name: "it is hidden, or a tool's own" for entry in others(hidden, named)}
    folders = [entry for entry in entries if entry.name not in dropped]
    dropped |= {e.name: "it is an output folder" for e in folders if any(i.name == SAVED for i in e.inside())}
    left_out |= dropped
    return [entry for entry in entries if entry.name not in dropped]


def others(entries: list[Entry], uploads: list[Upload]) -> list[Entry]:
    taken = {upload.entry.name for upload in uploads}
    return [entry for entry in entries if entry.name not in taken]


def wrapper_among(entries: list[Entry], platform: str | None, zipped: bool) -> Entry | None:
    """The one folder or zip that holds the whole class, and is not a class's only student."""
    holders = entries if len(entries) == 1 else [entry for entry in entries if entry.may_hold_code()]
    if len(holders) != 1 or any(
        PLATFORMS[p].read(holders) for p in [*TELLING, "canvas"] if platform in (None, p)
    ):
        return None
    wrapper = as_folder(holders[0])
    inside = tidied(wrapper.inside(), {})
    if any(telling_names(inside).values()) or (len(inside) == 1 and wrapper_among(inside, platform, zipped)):
        return wrapper
    if not are_rivals(inside):  # a zip of the class's own folder is common, and a class of one is not
        is_the_class = (
            zipped and len(entries) == 1 and holders[0].is_folder and not imports_a_neighbour(inside)
        )
        return wrapper if is_the_class and inside else None
    if len(entries) == 1 and (
        zipped or not are_rivals(e for e in inside if not e.is_folder and not e.is_zip)
    ):
        return wrapper
    if platform:
        return None
    raise LinRegError(
        f"{wrapper.name} may be one student's work or the whole class. For one student add --platform plain; "
        f"for the class, give {wrapper.name} itself to --class"
    )


def telling_names(entries: list[Entry]) -> dict[str, list[Upload]]:
    """By platform, those entries of a folder that a student is unlikely to have named so."""
    clones = PLATFORMS["github"].read(entries)
    return {platform: PLATFORMS[platform].read(entries) for platform in TELLING} | {
        "canvas": [u for u in canvas.possible(PLATFORMS["canvas"].read(entries)) if not 0 < u.number < 100],
        "github": clones if len(clones) > 1 else [],
    }


def as_folder(entry: Entry) -> Entry:
    with suppress(LinRegError, OSError, *BAD_ZIP):  # its grade will say what is wrong with it
        for file in entry.files() if entry.is_zip else []:
            return entry._replace(inside=zip_entries(file.origin or BytesIO(file.read()), "", []).copy)
    return entry


def imports_a_neighbour(entries: list[Entry]) -> bool:
    code = b"\n".join(data for entry in entries for data in entry.code()).decode(errors="replace")
    return bool({e.name.split(".")[0] for e in entries} & set(re.findall(r"(?:from|import) +(\w+)", code)))


def recognised(entries: list[Entry]) -> str:
    """The platform that accounts for all the code in the download."""
    partly = []
    for platform, (_, read, is_telling) in PLATFORMS.items():
        uploads = canvas.possible(read(entries)) if platform == "canvas" else read(entries)
        strays = [entry for entry in others(entries, uploads) if entry.may_hold_code()] if uploads else []
        if platform == "github" and (strays or 2 * len(uploads) <= len(entries)):
            continue  # a folder a student is the plain reading too
        if uploads and not strays:
            return "plain" if platform == "canvas" and is_no_canvas_student(uploads) else platform
        if uploads and (is_telling or len(uploads) >= len(strays)):
            partly.append((platform, [entry.name for entry in strays]))
    for platform, names in partly:
        raise LinRegError(
            f"this looks like {PLATFORMS[platform].title}, but {listed(names)} does not "
            f"fit. Move that away, or say what the download is with --platform {platform} or --platform plain"
        )
    refuse_downloads_inside(entries)
    return "plain"


def is_no_canvas_student(uploads: list[Upload]) -> bool:
    """Whether the names merely begin alike, as in ex_1_20231234_name.py. Stops if that cannot be told."""
    if not (merged := canvas.may_be_several_students(uploads)):
        return False
    if len(merged) == len(uploads) and len(str(merged[0].id)) == 1:  # the number of an exercise
        return True
    raise LinRegError(
        f"{listed([upload.entry.name for upload in merged])} may be one student's files from Canvas, or the "
        "work of several students: say which with --platform canvas or --platform plain"
    )


def refuse_downloads_inside(entries: list[Entry]) -> None:
    for entry in entries:
        for platform, uploads in telling_names(as_folder(entry).inside()).items():
            if len({upload.name for upload in uploads if upload.entry.may_hold_code()}) > 1:
                raise LinRegError(
                    f"{entry.name} looks like {PLATFORMS[platform].title} in itself. Give it to --class "
                    "alone, or add --platform plain if it is one student's work"
                )


def students(uploads: list[Upload], left_out: dict[str, str]) -> list[Submission]:
    own: dict[tuple[str, str | None], list[Upload]] = defaultdict(list)
    names: dict[str, str] = {}
    for upload in uploads:
        own[upload.name, upload.id].append(upload)
        if upload.id and names.setdefault(upload.id, upload.name) != upload.name:
            raise LinRegError(
                f"the id {upload.id} is given to both {names[upload.id]} and {upload.name}. If they are one "
                "student, rename the files alike; if these are not ids, add --platform plain"
            )
    namesakes = Counter(name for name, _ in own)
    return [
        latest_attempt(f"{name}_{id}" if id and namesakes[name] > 1 else name, group, left_out)
        for (name, id), group in own.items()
    ]


def latest_attempt(name: str, uploads: list[Upload], left_out: dict[str, str]) -> Submission:
    if len({u.submitted for u in uploads}) > 1 and not all(u.attempt for u in uploads):
        raise LinRegError(
            f"the dates of {name}'s attempts cannot be read, so the latest is not known. Remove the earlier "
            f"ones among {listed([upload.entry.name for upload in uploads])}"
        )
    last = max(upload.attempt for upload in uploads)
    latest, earlier = [u for u in uploads if u.attempt == last], [u for u in uploads if u.attempt < last]
    left_out |= {upload.entry.name: f"it is an earlier attempt of {name}" for upload in earlier}
    doubts = []
    if earlier and (dropped := code_names(earlier) - code_names(latest)):
        doubts.append(
            f"Only the latest attempt counts, and it lacks {listed(sorted(dropped))} of an earlier one."
        )
    late = max(upload.late for upload in latest)
    return Submission(
        name, partial(gather, latest), None, latest[0].id, late, latest[0].submitted, tuple(doubts)
    )


def code_names(uploads: list[Upload]) -> set[str]:
    try:
        return {str(f.path) for f in gather(uploads) if is_code(f.path) or f.path.suffix.lower() == ".zip"}
    except (LinRegError, OSError):
        return set()


def gather(uploads: list[Upload]) -> list[File]:
    """One student's files, under their own names again. Of two alike, the later upload gets the name."""
    files: dict[PurePosixPath, File] = {}
    for upload in sorted(uploads, key=lambda upload: upload.number):
        own_name = "" if upload.entry.is_folder else upload.file or ""
        for file in upload.entry.files():
            path = PurePosixPath(own_name) if own_name.strip(".") else file.path
            if path in files:  # it may be another file after all, as with part-1.py and part-2.py
                files[path.with_stem(f"{path.stem}-earlier-{len(files)}")] = files[path]
            files[path] = file
    return [file._replace(path=path) for path, file in files.items()]
