"""Where the browser's files are. None of them comes from the internet."""

from pathlib import Path
from urllib.parse import quote

from mlr_core.plots import theme

SCRIPTS = Path(__file__).parent / "js"
# Later sheets override earlier ones.
_STYLE_SHEETS = ("board", "views", "dragging", "glossary", "lesson", "phone")
# The renderer of formulas for the site and for handouts. Its folder's README says how to renew it.
TEMML = Path(__file__).parent / "temml" / "temml.min.js.gz"
# plotly's own bundle of the trace types with two axes, compressed. Its folder's README says how to renew it.
PLOTLY = Path(__file__).parent / "plotly" / "plotly-cartesian.min.js.gz"
# The figures' colours that the player replaces with the page's.
TOKENS = {"ink": theme.INK, "paper": theme.PAPER}
# The icon shows three decision regions. An emoji would make Streamlit load its list of emoji at the start.
_REGIONS = ("M0 0h8v8H0", "M4 4 3 0h5v6", "M4 4l4 2v2H0V7")
ICON = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">'
    + "".join(f'<path d="{outline}" fill="{theme.colour(k)}"/>' for k, outline in enumerate(_REGIONS))
    + "</svg>"
)


def styles() -> str:
    folder = Path(__file__).parent / "css"
    return "".join((folder / f"{name}.css").read_text(encoding="utf-8") for name in _STYLE_SHEETS)
