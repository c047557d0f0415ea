"""What this page shows is in mlr_core/screens/lessons/page.py."""

from mlr_core.ui import shell

shell.show("lessons")
