"""Finding the answer files in a folder or a zip, and the ids that a course's site has put in their paths."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Literal, NamedTuple

from mlr_core.data.dataset import DataError
from mlr_core.lab.homework import file
from mlr_core.lab.homework.marker import Warn
from mlr_core.lab.homework.work import Work

# Zips may nest this deep: a course's zip, a student's zip inside it, and one more inside that.
MOST_NESTING = 3
# The most files in a course's zip.
MOST_FILES = 50_000
# The most that a course's zip may unpack to.
MOST_MEGABYTES = 2000
# The same two limits for a student's own zip, together with all the zips inside it.
MOST_FILES_OF_A_STUDENT = 200
MOST_MEGABYTES_OF_A_STUDENT = 20

# Moodle names a folder NAME_ID_assignsubmission_file, or starts a file's name that way.
_MOODLE = re.compile(r".*?_(\d+)_assignsubmission_")
# Canvas names a file name_USERID_FILEID_original, perhaps with LATE after the name. FILEID must have three
# digits or more, so that a date in a file's name does not match.
_CANVAS = re.compile(r"\S*?_(\d+)_\d{3,}_")
_BROKEN_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)

Progress = Callable[[str, int, int], None]


class SiteId(NamedTuple):
    site: Literal["Moodle", "Canvas"]
    number: str


class Submission(NamedTuple):
    path: str
    site_id: SiteId | None
    work: Work
    saved: int


@dataclass
class _Allowance:
    """What a zip may still unpack to."""

    files: int
    megabytes: float

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        """Deduct the sizes that the zip declares. Python's reader never unpacks more than those."""
        files = len(members)
        megabytes = sum(_bytes_to_read(member) for member in members) / 2**20
        if files > self.files:
            raise DataError(f"It holds {files:,} files, and the limit is {self.files:,}. Unzip it first.")
        if megabytes > self.megabytes:
            raise DataError(f"It unpacks to over {self.megabytes:,.0f} MB. Unzip it first.")
        self.files -= files
        self.megabytes -= megabytes


def site_id_in(path: str) -> SiteId | None:
    """The outermost id in the path. A student chooses the names further in, so those are not trusted."""
    for part in PurePosixPath(path).parts:
        if found := _MOODLE.match(part):
            return SiteId("Moodle", found[1])
        if found := _CANVAS.match(part):
            return SiteId("Canvas", found[1])
    return None


def read(source: Path, warn: Warn, progress: Progress) -> Iterator[Submission]:
    """`warn` is told of each file that is left out."""
    reader = _Reader(warn, progress)
    if not source.is_dir():
        if not zipfile.is_zipfile(source):
            raise DataError(f"{source} is neither a folder nor a zip.")
        try:
            with source.open("rb") as stream:
                yield from reader.members("", stream, 1, None)
        except DataError as error:
            raise DataError(f"{source}: {error}") from error
        return
    paths = sorted(path for path in source.rglob("*") if path.is_file())
    for done, path in enumerate(paths):
        progress("Reading files", done, len(paths))
        yield from reader.one_file(path.relative_to(source).as_posix(), partial(_open_file, path), 0, None)


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _bytes_to_read(member: zipfile.ZipInfo) -> int:
    """A file that is too large is refused unread, so it counts for no more than its limit."""
    most = MOST_MEGABYTES_OF_A_STUDENT * 2**20 if _is_zip(member.filename) else file.MAX_BYTES
    return min(member.file_size, most)


def _is_added_by_the_system(path: str) -> bool:
    parts = PurePosixPath(path).parts
    return "__MACOSX" in parts or path.endswith((".DS_Store", "Thumbs.db", "desktop.ini"))


@dataclass
class _Reader:
    warn: Warn
    progress: Progress

    def one_file(
        self, path: str, open_it: Callable[[], IO[bytes]], depth: int, allowance: _Allowance | None
    ) -> Iterator[Submission]:
        """`depth` counts the zips around the file. `allowance` is that of the student's zip that holds it."""
        if _is_added_by_the_system(path):
            return
        try:
            with open_it() as stream:
                if not _is_zip(path):
                    work, saved = file.load(stream.read(file.MAX_BYTES + 1))
                    yield Submission(path, site_id_in(path), work, saved)
                elif depth == 0 and not site_id_in(path):
                    # A zip in the folder may be a whole course's.
                    yield from self.members(f"{path}/", stream, 1, None)
                else:
                    yield from self._students_zip(path, stream, depth + 1, allowance)
        except (DataError, OSError) as error:
            self.warn(f"{path}: left out. {error}")
        except _BROKEN_ZIP:
            self.warn(f"{path}: left out. It is damaged, or needs a password.")

    def _students_zip(
        self, path: str, stream: IO[bytes], depth: int, allowance: _Allowance | None
    ) -> Iterator[Submission]:
        if depth > MOST_NESTING:
            raise DataError(f"It is a zip inside {MOST_NESTING} others. Unzip those first.")
        most_bytes = MOST_MEGABYTES_OF_A_STUDENT * 2**20
        content = stream.read(most_bytes + 1)
        if len(content) > most_bytes:
            raise DataError(f"It is larger than {MOST_MEGABYTES_OF_A_STUDENT} MB. Unzip it first.")
        allowance = allowance or _Allowance(MOST_FILES_OF_A_STUDENT, MOST_MEGABYTES_OF_A_STUDENT)
        yield from self.members(f"{path}/", io.BytesIO(content), depth, allowance)

    def members(
        self, prefix: str, stream: IO[bytes], depth: int, allowance: _Allowance | None
    ) -> Iterator[Submission]:
        """The submissions in a zip. A course's zip has no `allowance` yet, and gets the larger limits."""
        try:
            archive = zipfile.ZipFile(stream)
        except _BROKEN_ZIP as error:
            raise DataError("It is not a whole zip.") from error
        members = [member for member in archive.infolist() if not member.is_dir()]
        limits = allowance or _Allowance(MOST_FILES, MOST_MEGABYTES)
        limits.spend(members)
        for done, member in enumerate(members):
            if not allowance:
                self.progress("Reading files", done, len(members))
            # Some programs on Windows write backslashes.
            path = prefix + member.filename.replace("\\", "/")
            yield from self.one_file(path, partial(_open_member, archive, member), depth, allowance)


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # Python unpacks the other methods without a bound on the memory that one block takes.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise DataError("It is compressed in an unusual way. Unzip it first.")
    return archive.open(member)


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")
