// Dragging a point of the data. The boundaries from before the move stay, as dotted ghosts.

import { element, shape } from "../page/dom.js";
import { Shading } from "../painting/shading.js";
import { afterDrag } from "./drags.js";
import { cover, Handle, inside, sheet } from "./handle.js";

// The pixels within which a press takes a point.
const MOUSE_REACH = 8;
const FINGER_REACH = 22;
// A press that moves by fewer pixels than this is a click.
const LEAST_MOVE = 3;
// A finger that rests on a point for this many milliseconds takes it. One that goes up or down sooner scrolls.
const HOLD = 180;
const MOST_GHOSTS = 3;
const GHOST_KEY = "dotted: before the move";
// A point keeps this many digits more than a pixel can tell, and no others.
const SPARE_DIGITS = 1;

/**
 * @typedef {object} PointsSpec
 * @property {ArrayLike<number>} rows each drawn point's position among the training or the test rows
 * @property {number} trainingCount how many of the drawn points, which come first, are training rows
 * @property {string} fit changes with any setting that makes the ghosts no fair comparison
 * @property {boolean} isMoved whether the latest change of the data was a move
 * @typedef {{model: any, frames: import("../board/payload.js").FrameTable, shading?: Shading}} Ghost
 */

/** @param {any} axis plotly's @param {number} pixel @returns {number} */
function valueAt(axis, pixel) {
  const perPixel = Math.abs(axis.p2c(1) - axis.p2c(0));
  const value = axis.p2c(pixel);
  const digits = Math.ceil(Math.log10(Math.abs(value) / perPixel || 1)) + SPARE_DIGITS;
  return Number(value.toPrecision(Math.max(1, Math.min(digits, 17))));
}

export class Points {
  /** @param {import("../views/regions.js").RegionsView} view */
  constructor(view) {
    this.view = view;
    /** The point that the handle is on, as its position among those drawn. */
    this.member = 0;
    /** @type {Ghost[]} */
    this.ghosts = [];
    const attributes = {
      "aria-label": "Move a point with the arrow keys. Enter takes the next point.",
      "data-point": "",
    };
    this.handle = new Handle(attributes, (to) => this.moveTo(to));
    this.handle.node.addEventListener("keydown", (event) => this.onKey(event));
    this.ghostCanvas = element("canvas", { "aria-hidden": "true" });
    this.sheet = sheet("sl-points");
    this.sheet.append(this.ghostCanvas, this.handle.node);
    view.host.append(this.sheet);
    this.alive = new AbortController();
    const options = { capture: true, passive: false, signal: this.alive.signal };
    view.host.addEventListener("pointerdown", (event) => this.onPress(event), options);
    view.host.addEventListener("pointermove", (event) => this.onHover(event), options);
    view.host.addEventListener("touchmove", (event) => this.onTouchMove(event), options);
  }

  /** @param {PointsSpec} spec */
  load(spec) {
    const isSameFit = spec.fit === this.spec?.fit;
    this.spec = spec;
    this.member = Math.min(this.member, spec.rows.length - 1);
    if (!this.view.stage.board.preview.isActive && !(isSameFit && spec.isMoved)) this.ghosts = [];
    if (this.ghosts.length === 0) return;
    // The new data would have axes of their own, and the picture would jump.
    const { xaxis, yaxis } = this.view.spec.figure.layout;
    xaxis.range = this.ranges[0];
    yaxis.range = this.ranges[1];
  }

  /** @param {PointerEvent} event @returns {number} the point under the pointer, or -1 */
  memberAt(event) {
    const { view } = this;
    const at = view.width && view.pointerAt(event);
    if (!at || event.target.closest("[role=slider], .modebar")) return -1;
    const distances = view.xs.map((x, n) =>
      Math.hypot(view.xaxis.c2p(x) - at[0], view.yaxis.c2p(view.ys[n]) - at[1]),
    );
    const least = Math.min(...distances);
    return least <= (event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH)
      ? distances.indexOf(least)
      : -1;
  }

  /** @param {PointerEvent} event */
  onHover(event) {
    if (event.buttons === 0) this.view.host.classList.toggle("sl-over-point", this.memberAt(event) >= 0);
  }

  /** A press on a point may still turn out to be a click, or the start of a scroll. @param {PointerEvent} press */
  onPress(press) {
    const member = this.memberAt(press);
    if (member < 0 || press.button !== 0 || !press.isPrimary) return;
    const isMouse = press.pointerType !== "touch";
    // Without this, plotly would begin to zoom. It then gets no click either, so that is passed on below.
    if (isMouse) press.preventDefault();
    const decided = new AbortController();
    const options = { capture: true, signal: decided.signal };
    const onMove = (event) => {
      const across = Math.abs(event.clientX - press.clientX);
      const down = Math.abs(event.clientY - press.clientY);
      if (Math.hypot(across, down) < LEAST_MOVE) return;
      decided.abort();
      const canScroll = !isMouse && !this.view.spec.brush;
      const isScroll = canScroll && down > across && event.timeStamp - press.timeStamp < HOLD;
      if (isScroll) return;
      this.view.host.dispatchEvent(new Event("pointgrab"));
      this.choose(member);
      // The handle listens in the bubbling phase, so it gets this very move too.
      this.handle.follow(press);
    };
    const onLift = () => {
      decided.abort();
      if (isMouse && this.view.spec.clicks) this.view.stage.board.send("click", [member]);
    };
    addEventListener("pointermove", onMove, options);
    addEventListener("pointerup", onLift, options);
    addEventListener("pointercancel", () => decided.abort(), options);
  }

  /** A finger that has taken a point must not scroll the page. @param {TouchEvent} event */
  onTouchMove(event) {
    if (this.handle.isHeld && event.cancelable) event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  onKey({ key, shiftKey }) {
    if (key !== "Enter") return;
    const count = this.spec.rows.length;
    this.choose((this.member + (shiftKey ? count - 1 : 1)) % count);
  }

  /** @param {number} member */
  choose(member) {
    this.handle.release();
    this.member = member;
    this.placeHandle();
  }

  /** @param {number[]} pixels @returns {import("./handle.js").Move} */
  moveTo(pixels) {
    const { view, spec, member } = this;
    if (!this.handle.isHeld) this.beginMove();
    const [x, y] = inside(pixels, view);
    const to = [valueAt(view.xaxis, x), valueAt(view.yaxis, y)];
    view.movePoint(member, to);
    this.placeHandle();
    const value = { part: member < spec.trainingCount ? "Train" : "Test", row: spec.rows[member], to };
    const message = { ...value, drag: this.dragId };
    return { change: { name: "point", value }, tell: () => view.stage.board.send("move", message) };
  }

  beginMove() {
    const { view } = this;
    // All the positions of one drag are one step to undo.
    this.dragId = String(Math.random());
    if (!view.stage.board.preview.isActive)
      this.ghosts = [...this.ghosts, { model: view.spec.model, frames: view.stage.frames.copy() }].slice(
        -MOST_GHOSTS,
      );
    // plotly hears no more of the pointer, and would show its label at the old place after the drag.
    view.plot.querySelector(".nsewdrag").dispatchEvent(new MouseEvent("mouseout"));
    const { xaxis, yaxis } = view.spec.figure.layout;
    this.ranges = [xaxis.range, yaxis.range];
    // plotly would take too long to draw all the points again. So the handle carries a copy of this one.
    const marker = this.markerAt([
      view.xaxis.c2p(view.xs[this.member]),
      view.yaxis.c2p(view.ys[this.member]),
    ]);
    if (marker) {
      const copy = marker.cloneNode();
      copy.removeAttribute("transform");
      this.handle.node.replaceChildren(shape("svg", { "aria-hidden": "true" }, copy));
      marker.setAttribute("visibility", "hidden");
    }
    afterDrag(() => {
      view.forgetMoves();
      marker?.removeAttribute("visibility");
      this.handle.node.replaceChildren();
    });
  }

  /** @param {number[]} at pixels @returns {SVGElement | undefined} plotly's marker there */
  markerAt([x, y]) {
    const markers = this.view.plot.querySelectorAll('.trace:not([class*="tracemoving"]) .point');
    const distance = ({ transform }) =>
      Math.hypot(transform.baseVal[0].matrix.e - x, transform.baseVal[0].matrix.f - y);
    return [...markers].find((marker) => marker.transform.baseVal.length > 0 && distance(marker) < 0.05);
  }

  placeHandle() {
    const { view, member } = this;
    const x = view.xs[member];
    const y = view.ys[member];
    const value = `point ${member + 1}, at ${x.toPrecision(3)} and ${y.toPrecision(3)}`;
    this.handle.place([view.xaxis.c2p(x), view.yaxis.c2p(y)], value);
    this.handle.node.classList.toggle("sl-held", view.moves.has(member));
  }

  /** @param {number} step */
  paint(step) {
    cover(this.sheet, this.view);
    this.placeHandle();
    const { view, ghosts, ghostCanvas } = this;
    const scene = [ghosts, ghosts.length && step, view.drawCount];
    if (scene.every((part, index) => part === this.paintedScene?.[index])) return;
    const hasNewAxes = view.drawCount !== this.paintedScene?.[2];
    this.paintedScene = scene;
    ghostCanvas.hidden = ghosts.length === 0;
    if (ghostCanvas.hidden) return;
    ghostCanvas.width = view.canvas.width;
    ghostCanvas.height = view.canvas.height;
    const context = ghostCanvas.getContext("2d");
    const { ink, paper, font, size } = view.stage.look;
    context.scale(view.ratio, view.ratio);
    context.setLineDash([2.5, 99]);
    for (const [age, ghost] of ghosts.toReversed().entries()) {
      if (hasNewAxes || !ghost.shading) ghost.shading = new Shading(view, ghost.model);
      context.globalAlpha = 0.8 / (1 + age);
      ghost.shading.paintBoundaries(context, ghost.frames.at(view.spec.series, step).value);
    }
    context.globalAlpha = 1;
    context.font = `${size}px ${font}`;
    context.fillStyle = paper;
    context.fillRect(0, view.height - size - 6, context.measureText(GHOST_KEY).width + 8, size + 6);
    context.fillStyle = ink;
    context.fillText(GHOST_KEY, 4, view.height - 6);
  }

  remove() {
    this.alive.abort();
    this.handle.release();
    this.sheet.remove();
  }
}
