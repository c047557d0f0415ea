"""The data that one person has uploaded or drawn."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from mlr_core.data.dataset import Dataset
from mlr_core.lab.own_data.sketch import Drawing

if TYPE_CHECKING:
    from mlr_core.lab.own_data.new_rows import NewRows
    from mlr_core.lab.own_data.upload import Upload

_MOST_EARLIER_TABLES = 2


class OwnTable(NamedTuple):
    """`upload` is None for a table that came in a saved experiment."""

    name: str
    data: Dataset
    upload: "Upload | None"


@dataclass
class OwnData:
    # The points of the sources "upload", "drawn" and "lesson".
    datasets: dict[str, Dataset] = field(default_factory=dict)
    # The file behind `datasets["upload"]`, and its name.
    upload: "Upload | None" = None
    table_name: str = ""
    # A newer file whose label and features give no data yet. Until they do, the older table stays in use.
    pending_upload: "Upload | None" = None
    # Tables that newer files have replaced, the latest first.
    earlier_tables: list[OwnTable] = field(default_factory=list)
    # True while the screen shows how a table was read.
    is_reviewing: bool = False
    new_rows: "NewRows | None" = None
    drawing: Drawing = field(default_factory=Drawing)

    def set_table_aside(self) -> None:
        """Keep the table in use among the earlier ones, before another replaces it."""
        if "upload" in self.datasets:
            self.earlier_tables.insert(0, OwnTable(self.table_name, self.datasets["upload"], self.upload))
            del self.earlier_tables[_MOST_EARLIER_TABLES:]
