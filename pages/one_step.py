"""What this page shows is in mlr_core/screens/one_step/page.py."""

from mlr_core.ui import shell

shell.show("one-step")
