// A spot on a plot that a mouse, a finger or the arrow keys can move.

import { element } from "../page/dom.js";
import { drag, drop } from "./drags.js";

// The pixels that a key moves a handle by, and with Shift.
const NUDGE = 4;
const LARGE_NUDGE = 20;
// The milliseconds after the last key until the handle counts as let go.
const PAUSE = 350;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @typedef {{change: import("./drags.js").Change, tell: import("./drags.js").Tell}} Move */

/** A transparent sheet for handles. `cover` lays it over a view's plotting area. @param {string} name a class */
export function sheet(name) {
  return element("div", { class: `sl-handles ${name}` });
}

/** @param {HTMLElement} node @param {import("../views/view.js").View} view */
export function cover(node, view) {
  const place = view.canvas.style.cssText;
  if (node.style.cssText !== place) node.style.cssText = place;
}

/** The nearest place inside a plotting area. @param {number[]} at pixels @param {import("../views/view.js").View} view */
export function inside([x, y], { width, height }, margin = 0) {
  return [Math.max(margin, Math.min(x, width - margin)), Math.max(margin, Math.min(y, height - margin))];
}

export class Handle {
  /**
   * @param {Record<string, any>} attributes of its element
   * @param {(to: number[]) => Move} moveTo what it means that the handle is at these pixels
   * @param {(event: PointerEvent) => Handle} [meant] where handles overlap, the one that a press is for
   */
  constructor(attributes, moveTo, meant = () => this) {
    this.moveTo = moveTo;
    /** Where it is, in pixels of the plotting area. */
    this.at = [0, 0];
    /** The latest move, until the handle is let go. @type {Move | null} */
    this.move = null;
    this.node = element("div", {
      role: "slider",
      tabindex: 0,
      ...attributes,
      onpointerdown: (event) => meant(event).follow(event),
      onkeydown: (event) => this.onKey(event),
    });
  }

  get isHeld() {
    return this.move !== null;
  }

  /** @param {number[]} at pixels @param {string} value for a screen reader */
  place(at, value) {
    this.at = at;
    this.node.style.translate = `${at[0]}px ${at[1]}px`;
    this.node.setAttribute("aria-valuetext", value);
  }

  /** Follows a pointer until it is lifted. @param {{clientX: number, clientY: number, pointerId: number}} press */
  follow(press) {
    const from = this.at;
    const lifted = new AbortController();
    const options = { signal: lifted.signal };
    const onMove = ({ clientX, clientY, pointerId }) => {
      const hasMoved = this.isHeld || clientX !== press.clientX || clientY !== press.clientY;
      if (pointerId === press.pointerId && hasMoved)
        this.dragTo([from[0] + clientX - press.clientX, from[1] + clientY - press.clientY]);
    };
    const onLift = ({ pointerId }) => {
      if (pointerId !== press.pointerId) return;
      lifted.abort();
      this.release();
    };
    addEventListener("pointermove", onMove, options);
    addEventListener("pointerup", onLift, options);
    addEventListener("pointercancel", onLift, options);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const [across, down] = KEYS[event.key];
    const pixels = event.shiftKey ? LARGE_NUDGE : NUDGE;
    // On a vertical slider, right means up.
    const isVertical = this.node.getAttribute("aria-orientation") === "vertical";
    this.at = [this.at[0] + pixels * across, this.at[1] + pixels * (isVertical ? down - across : down)];
    this.dragTo(this.at);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.release(), PAUSE);
  }

  /** @param {number[]} to pixels */
  dragTo(to) {
    this.move = this.moveTo(to);
    drag(this.move.change, this.move.tell);
  }

  release() {
    clearTimeout(this.timer);
    const { move } = this;
    this.move = null;
    if (move) drop(move.tell);
  }
}
