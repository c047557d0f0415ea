"""What this page shows is in mlr_core/screens/learning_rate/page.py."""

from mlr_core.ui import shell

shell.show("learning-rate")
