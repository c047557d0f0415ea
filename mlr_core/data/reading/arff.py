"""Weka's ARFF to a grid of cells."""

import html
import io
import re

import numpy as np

from mlr_core.data.dataset import DataError
from mlr_core.data.limits import check_shape
from mlr_core.data.reading.grid import Grid, cell_text, to_grid


def read_arff(text: str) -> Grid:
    try:
        from scipy.io import arff
    except ImportError:
        raise DataError("ARFF files cannot be read in the browser. Save it as CSV, or use the app.") from None

    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()[:1] not in "%"]
    heading = [n for n, line in lines if line.startswith("@")]
    check_shape(len(lines) - len(heading), len(heading) - 2)
    # scipy takes only ASCII.
    plain = "\n".join(line for _, line in lines).encode("ascii", "xmlcharrefreplace").decode()
    try:
        # scipy would take the spaces after the commas for part of each value.
        records, meta = arff.loadarff(io.StringIO(re.sub(r",[ \t]+", ",", plain)))
    except (arff.ArffError, ValueError, LookupError, NotImplementedError, StopIteration) as error:
        raise DataError(
            f"This ARFF file cannot be read ({str(error)[:100]}). Sparse rows and string attributes are not "
            "supported: save it as CSV."
        ) from error
    names = [html.unescape(name) for name in meta.names()]
    rows = [names, *(list(map(_text, record)) for record in records.tolist())]
    numbers = [heading[-1], *(n for n, _ in lines if n > heading[-1])]
    return to_grid(zip(numbers, rows, strict=False))


def _text(value: object) -> str:
    if isinstance(value, bytes):
        return html.unescape(value.decode())
    return "?" if isinstance(value, float) and np.isnan(value) else cell_text(value)
