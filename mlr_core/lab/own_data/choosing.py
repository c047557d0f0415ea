"""Choosing the data that every page uses, and reviewing an uploaded table."""

from typing import TYPE_CHECKING

from mlr_core.data.dataset import DataError, Dataset
from mlr_core.lab.own_data.holdings import OwnTable
from mlr_core.lab.settings.run import Source
from mlr_core.lab.visitor import Visitor

if TYPE_CHECKING:
    from mlr_core.lab.own_data.upload import Upload


def choose_source(visitor: Visitor, source: Source) -> None:
    _switch_to(visitor, source, _data_in_use(visitor))


def use_own(visitor: Visitor, source: Source, data: Dataset) -> None:
    before = _data_in_use(visitor)
    visitor.own.datasets[source] = data
    _switch_to(visitor, source, before)
    visitor.change(earlier=())


def _data_in_use(visitor: Visitor) -> Dataset | None:
    return None if visitor.lacks_data else visitor.lab.data


def _switch_to(visitor: Visitor, source: Source, before: Dataset | None) -> None:
    visitor.experiment = visitor.experiment.with_source(source)
    end_review(visitor)
    after = _data_in_use(visitor) if before else None
    if before and after:
        visitor.experiment = visitor.experiment.carried_over(before, after)


def adopt_upload(visitor: Visitor, upload: "Upload") -> None:
    """Use a table, and show how it was read. If it gives no data, the data in use stay."""
    own = visitor.own
    try:
        table = OwnTable(upload.name, upload.data, upload)
    except DataError as error:
        own.pending_upload = upload
        visitor.forms.faults["table"] = f"{error} The earlier data are still in use."
    else:
        is_another_file = not own.upload or own.upload.content != upload.content
        if is_another_file:
            own.set_table_aside()
        _use_table(visitor, table)
    own.is_reviewing = True


def bring_back(visitor: Visitor, table: OwnTable) -> None:
    """Swap an earlier table with the one in use."""
    if table in visitor.own.earlier_tables:
        visitor.own.earlier_tables.remove(table)
        visitor.own.set_table_aside()
        _use_table(visitor, table)
        visitor.change(pinned=None)


def _use_table(visitor: Visitor, table: OwnTable) -> None:
    use_own(visitor, "upload", table.data)
    visitor.own.table_name = table.name
    visitor.own.upload = table.upload


def under_review(visitor: Visitor) -> "Upload | None":
    """The table whose review is on the screen."""
    if not visitor.own.is_reviewing or visitor.experiment.present:
        return None
    return visitor.own.pending_upload or visitor.own.upload


def begin_review(visitor: Visitor) -> None:
    end_review(visitor)
    visitor.own.is_reviewing = True


def end_review(visitor: Visitor) -> None:
    visitor.own.pending_upload = None
    visitor.own.is_reviewing = False
    visitor.forms.faults.pop("table", None)
