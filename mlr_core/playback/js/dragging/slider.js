// A slider that the picture follows while it is held. Both hosts use it for the rate, momentum, decay and L2.
//
// Its stops are evenly spaced along the track. The keys go from stop to stop, and a pointer also between them.

import { element, setText } from "../page/dom.js";
import { afterDrag, drag, drop, isDragging } from "./drags.js";

// A pointer within this share of the way to the next stop takes the stop itself.
const SNAP = 0.2;
// A pointer is slow if it has moved by less than this share of the gap between two stops. A slow pointer snaps
// to a power of ten from half a gap away, because the usual two pixels are hard to hit.
const SLOW = 0.25;
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/**
 * @typedef {object} SliderSpec
 * @property {string} label
 * @property {number} value
 * @property {number[]} values the stops
 * @property {{name: "rate" | "momentum" | "decay" | "l2", run: number}} previews
 */

/**
 * Between two stops, the scale is logarithmic, unless the first is zero.
 * @param {number[]} stops @param {number} position @param {boolean} isSlow
 */
function valueAt(stops, position, isSlow) {
  const nearest = Math.round(position);
  const isPowerOfTen = stops[nearest].toExponential().startsWith("1e");
  if (Math.abs(position - nearest) <= SNAP || (isSlow && isPowerOfTen)) return stops[nearest];
  const low = stops[Math.floor(position)];
  const high = stops[Math.ceil(position)];
  const share = position % 1;
  return Number((low ? low * (high / low) ** share : high * share).toPrecision(2));
}

/** The inverse of `valueAt`. @param {number[]} stops @param {number} value */
function positionOf(stops, value) {
  const next = stops.findIndex((stop) => stop > value);
  if (next <= 0) return next === 0 ? 0 : stops.length - 1;
  const low = stops[next - 1];
  const high = stops[next];
  return next - 1 + (low ? Math.log(value / low) / Math.log(high / low) : value / high);
}

export class Slider {
  /** @param {(value: number) => void} send to Python */
  constructor(send) {
    this.send = send;
    this.readout = element("b");
    this.input = element("input", {
      type: "range",
      step: "any",
      oninput: () => this.onInput(),
      onkeydown: (event) => this.onKey(event),
    });
    // A drag that ends where it began gives no "change".
    for (const ending of ["change", "pointerup", "touchend", "touchcancel", "keyup", "blur"])
      this.input.addEventListener(ending, () => this.release());
    // After a drag the arrow keys are the timeline's again, so no focus ring may promise otherwise.
    this.input.addEventListener("pointerup", () => this.input.blur());
    // A finger on the track moves the thumb at once. If it goes on to scroll the page, that is taken back.
    this.input.addEventListener("pointerdown", () => {
      this.valueAtPress = this.value;
    });
    this.input.addEventListener("pointercancel", () => {
      this.input.value = positionOf(this.spec.values, this.valueAtPress);
      this.move(this.valueAtPress);
      this.release();
    });
    this.settle = () => this.show(this.latestSpec);
  }

  /** @param {SliderSpec} spec */
  show(spec) {
    this.latestSpec = spec;
    // Python is behind the hand, and must not take the thumb back from it.
    if (this.spec && isDragging()) return afterDrag(this.settle);
    this.spec = spec;
    this.input.setAttribute("aria-label", spec.label);
    this.input.max = spec.values.length - 1;
    this.input.value = positionOf(spec.values, spec.value);
    this.showValue(spec.value);
  }

  /** @param {number} value */
  showValue(value) {
    this.value = value;
    const text = value.toLocaleString("en", { maximumSignificantDigits: 10 });
    const shown = value > 0 && value < 1e-4 ? value.toExponential().replace(/e-(\d)$/, "e-0$1") : text;
    setText(this.readout, shown);
    this.input.setAttribute("aria-valuetext", shown);
  }

  onInput() {
    const position = this.input.valueAsNumber;
    const isSlow = Math.abs(position - this.lastPosition) < SLOW;
    this.lastPosition = position;
    this.move(valueAt(this.spec.values, position, isSlow));
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    const { values } = this.spec;
    const next =
      KEYS[event.key] > 0
        ? values.find((stop) => stop > this.value)
        : values.findLast((stop) => stop < this.value);
    if (next === undefined) return;
    this.input.value = values.indexOf(next);
    this.move(next);
  }

  /** @param {number} value */
  move(value) {
    if (value === this.value) return;
    this.showValue(value);
    this.tell = () => this.send(value);
    drag({ ...this.spec.previews, value, isFromSlider: true }, this.tell);
    afterDrag(this.settle);
  }

  release() {
    const { tell } = this;
    this.tell = null;
    if (tell) drop(tell);
  }
}
