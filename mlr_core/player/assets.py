"""Where the browser's files are. plotly.js comes from the plotly package, never from the internet."""

from importlib.util import find_spec
from pathlib import Path

from mlr_core.plots import theme

SCRIPTS = Path(__file__).parent / "js"
# The figures' colours that the player replaces with the page's.
TOKENS = {"ink": theme.INK, "paper": theme.PAPER}


def plotly_js() -> Path:
    package = find_spec("plotly")
    assert package and package.origin
    return Path(package.origin).parent / "package_data" / "plotly.min.js"
