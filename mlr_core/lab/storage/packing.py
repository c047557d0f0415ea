"""Facts and a file's content as one compressed text."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import MAX_MEGABYTES

# What reading a damaged text can raise.
DAMAGE = (ValueError, TypeError, LookupError, AttributeError, zlib.error)


def pack(most_bytes: int, facts: Any, content: bytes = b"") -> str:
    """The text is empty if it would have more than `most_bytes` once compressed."""
    # No table shrinks to a tenth, and compressing a large one to find that out would take seconds.
    if len(content) > 10 * most_bytes:
        return ""
    packed = zlib.compress(json.dumps(facts, default=np.ndarray.tolist).encode() + b"\n" + content)
    return base64.b64encode(packed).decode() if len(packed) <= most_bytes else ""


def unpack(text: str) -> tuple[Any, bytes]:
    inflating = zlib.decompressobj()
    unpacked = inflating.decompress(base64.b64decode(text), MAX_MEGABYTES * 2**20)
    facts, _, content = unpacked.partition(b"\n")
    if not inflating.eof:
        raise DataError("It is cut short, or too large.")
    return json.loads(facts), content


def why_not_kept(most_bytes: int, is_too_large: bool, has_storage: bool) -> str:
    """The middle of a sentence about something that the browser does not keep. It is empty if all is well."""
    if is_too_large:
        return f"is over {most_bytes / 1e6:g} MB compressed, too large for this browser to keep"
    return "" if has_storage else "cannot be kept in this browser"
