"""What this page shows is in mlr_core/screens/train/page.py."""

from mlr_core.ui import shell

shell.show("train")
