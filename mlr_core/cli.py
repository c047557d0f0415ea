"""The `softmax-lab` command: `streamlit run app.py` from any folder, with Streamlit's flags."""

import sys
from pathlib import Path


def main() -> None:
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    # A wheel carries the app inside the package; an editable install has it in the repository's root.
    home = package / "_app" if (package / "_app").is_dir() else package.parent
    streamlit(["run", str(home / "app.py"), *sys.argv[1:]], prog_name="streamlit")
