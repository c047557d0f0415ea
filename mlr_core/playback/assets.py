"""Where the browser's files are. None of them comes from the internet."""

from pathlib import Path
from urllib.parse import quote

from mlr_core.plots import theme

SCRIPTS = Path(__file__).parent / "js"
# plotly's own bundle of the trace types with two axes, compressed. Its folder's README says how to renew it.
PLOTLY = Path(__file__).parent / "plotly" / "plotly-cartesian.min.js.gz"
# The figures' colours that the player replaces with the page's.
TOKENS = {"ink": theme.INK, "paper": theme.PAPER}
# Three decision regions. An emoji would have Streamlit load its catalogue of them before the first page.
_REGIONS = ("M0 0h8v8H0", "M4 4 3 0h5v6", "M4 4l4 2v2H0V7")
ICON = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">'
    + "".join(f'<path d="{outline}" fill="{theme.colour(k)}"/>' for k, outline in enumerate(_REGIONS))
    + "</svg>"
)
