"""Telling a file's format by its first bytes, and unpacking a compressed one."""

import importlib
import io
import re
import zipfile

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES
from mlr_core.data.reading.files.frames import too_large_unpacked

MAX_BYTES = MAX_MEGABYTES * 2**20
_FOLDER_OR_HIDDEN = re.compile(r"/$|(^|/)(__MACOSX|\.)")
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype", "xl/workbook.xml", "content.xml"}
_SIGNATURES = {
    "zip": rb"PK\x03\x04",
    "xls": rb"\xd0\xcf\x11\xe0",
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh[1-9]1AY",
    "lzma": rb"\xfd7zXZ",
    "Parquet": rb"PAR1[\x00-\x1f]",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "an SPSS file": rb"\$FL[23]@",
    "an R data file": rb"RD[AXB][23]\n|[XB]\n\x00\x00\x00[\x02\x03]",
    "a SAS file": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*",
    "a Feather file": rb"ARROW1\x00",
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP",
}


def format_of(content: bytes) -> str:
    """The name of the file's format, or "" for what may be text.

    A format that cannot be read is named with its article, ready for the sentence that refuses it.
    """
    for name, signature in _SIGNATURES.items():
        if re.match(signature, content, re.DOTALL):
            return name
    return ""


def unpacked_file(content: bytes) -> bytes:
    """The one file in a compressed one. A workbook, which is a zip too, stays as it is."""
    kind = format_of(content)
    if kind not in ("zip", "gzip", "bz2", "lzma"):
        return content
    try:
        if kind == "zip":
            archive = zipfile.ZipFile(io.BytesIO(content))
            names = [name for name in archive.namelist() if not _FOLDER_OR_HIDDEN.search(name)]
            if _WORKBOOK_PARTS & set(names):
                return content
            if len(names) != 1:
                raise DataError(f"This zip file holds {len(names)} files. Unpack it, and choose the table.")
            file = archive.open(names[0])
        else:
            # The formats gzip, bz2 and lzma are named after the standard modules that open them.
            file = importlib.import_module(kind).open(io.BytesIO(content))
        inner = file.read(MAX_BYTES + 1)
    except DataError:
        raise
    except Exception as error:
        # Each of the four modules raises errors of its own kinds for a damaged file.
        raise DataError(
            f"This {kind} file is locked, or a damaged workbook or archive. Save the table as CSV."
        ) from error
    if len(inner) > MAX_BYTES:
        raise too_large_unpacked()
    return inner
