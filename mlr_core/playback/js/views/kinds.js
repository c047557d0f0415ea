// The class that draws each kind of view. `ViewKind` in `spec.py` has the same names.
//
// A view has `load(spec, stage)`, `paint(step)` for a quick frame, `draw(step)` for the full picture at rest,
// and `destroy()`. Those that show a plotly figure extend `View`.

import { LinesView } from "./lines.js";
import { MatrixView } from "./matrix.js";
import { PadView } from "./pad.js";
import { ProjectionView } from "./projection.js";
import { RegionsView } from "./regions.js";
import { TableView } from "./table.js";
import { View } from "./view.js";

export const VIEWS = {
  figure: View,
  lines: LinesView,
  matrix: MatrixView,
  pad: PadView,
  projection: ProjectionView,
  regions: RegionsView,
  table: TableView,
};
