"""What this page shows is in mlr_core/screens/softmax/page.py."""

from mlr_core.ui import shell

shell.show("softmax")
