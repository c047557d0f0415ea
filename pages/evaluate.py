"""What this page shows is in mlr_core/screens/evaluate/page.py."""

from mlr_core.ui import shell

shell.show("evaluate")
