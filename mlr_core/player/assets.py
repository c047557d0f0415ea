"""Where the browser's files are. plotly.js comes from the plotly package, never from the internet."""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from mlr_core.plots import theme

SCRIPTS = Path(__file__).parent / "js"
# The figures' colours that the player replaces with the page's.
TOKENS = {"ink": theme.INK, "paper": theme.PAPER}
# Three decision regions. An emoji would have Streamlit load its catalogue of them before the first page.
_REGIONS = ("M0 0h8v8H0", "M4 4 3 0h5v6", "M4 4l4 2v2H0V7")
ICON = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 8">'
    + "".join(f'<path d="{outline}" fill="{theme.colour(k)}"/>' for k, outline in enumerate(_REGIONS))
    + "</svg>"
)
# All that the player can draw, besides scatter. Add to them when a figure needs another.
TRACE_TYPES = ["bar", "heatmap", "contour"]

_WRAPPER = re.compile(rb'\(\s*function\(root, factory\).{0,300}?(?="use strict";var Plotly=)', re.DOTALL)
_WRAPPER_END = b"return Plotly;\n}));"
_REGISTER_ALL = re.compile(rb"\.register\(\[((?:[\w$]+\(\),){30,}[\w$]+\(\))\]\)")
_REGISTER_WANTED = b""".register(((loaders, wanted) => {
  const modules = [];
  for (const load of loaders) {
    if (wanted.every((type) => modules.some(({ name }) => name === type))) break;
    modules.push(load());
  }
  return modules;
})([%b], %a))"""


@cache
def plotly_js() -> bytes:
    """The installed plotly.js, made to start in a fraction of the time.

    As shipped, it sets up maps, 3D and some forty other trace types, and its wrapper makes a browser
    parse it twice. A release that is laid out in another way is left whole, which is only slower.
    """
    script = (files("plotly") / "package_data" / "plotly.min.js").read_bytes().rstrip()
    if script.endswith(_WRAPPER_END) and _WRAPPER.search(script):
        script = _WRAPPER.sub(b"", script, count=1).removesuffix(_WRAPPER_END)
    return _REGISTER_ALL.sub(
        lambda found: _REGISTER_WANTED % (found[1].replace(b"()", b""), TRACE_TYPES), script
    )
