// Reading what Python sends: typed arrays in base64, and frames to look up by step.

const ARRAYS = { f8: Float64Array, f4: Float32Array, i4: Int32Array, u2: Uint16Array, u1: Uint8Array };

/**
 * @typedef {{ink: string, paper: string, font: string, size: number, ratio?: number}} Look
 * @typedef {{steps: ArrayLike<number>, values: any[]}} Frames values[i] belongs to steps[i]
 * @typedef {object} PreviewFrames what a preview has computed, in place of the board's own
 * @property {Record<string, (step: number) => any>} frames by series
 * @property {Record<string, number[]>} curves a value for each step, by the names in a choice's `previewCurves`
 * @property {Record<string, Float64Array[]>} paths the weights of every step, by series
 * @property {import("../model/model.js").Model} [model]
 * @property {number} [last] step of the previewed run
 * @property {string} [message]
 */

/** @param {{dtype: string, bdata: string, shape: number[]}} packed */
function unpack({ dtype, bdata, shape }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const flat = new ARRAYS[dtype](bytes.buffer);
  return shape.length === 1 ? flat : rowsOf(flat, shape[0]);
}

/** @param {Float64Array} flat @param {number} count @returns {Float64Array[]} */
export function rowsOf(flat, count) {
  const size = flat.length / count;
  return Array.from({ length: count }, (_, row) => flat.subarray(row * size, (row + 1) * size));
}

/**
 * @param {string} json
 * @param {Record<string, string>} colours replacements for the figures' ink and paper
 * @param {number} growth of every marker
 */
export function decode(json, colours = {}, growth = 1) {
  const swaps = new Map(Object.entries(colours));
  return JSON.parse(json, (key, value) => {
    if (value?.bdata !== undefined) return unpack(value);
    if (/marker$/i.test(key) && value.size)
      value.size = value.size.map?.((size) => growth * size) ?? growth * value.size;
    return (key !== "name" && swaps.get(value)) || value;
  });
}

/** The frames of one board. A large run sends only some steps; the exact one arrives on pause. */
export class FrameTable {
  /** @param {Record<string, Frames>} frames */
  constructor(frames) {
    this.bySeries = frames;
    /** @type {Record<string, Frames>} */
    this.exact = {};
    /** @type {PreviewFrames | null} */
    this.preview = null;
  }

  /** @returns {FrameTable} the same frames, which no preview will replace */
  copy() {
    const copy = new FrameTable(this.bySeries);
    copy.exact = this.exact;
    return copy;
  }

  /**
   * The latest frame at or before `step`, and the step it is from if that is an earlier one.
   * @param {string} name @param {number} step
   * @returns {{value: any, earlierStep: number | null}}
   */
  at(name, step) {
    const previewed = this.preview?.frames[name];
    if (previewed) return { value: previewed(step), earlierStep: null };
    const { steps, values } = this.bySeries[name];
    const wanted = Math.min(step, steps[steps.length - 1]);
    if (this.exact[name]?.steps[0] === wanted)
      return { value: this.exact[name].values[0], earlierStep: null };
    const index = steps.findLastIndex((candidate) => candidate <= wanted);
    return { value: values[index], earlierStep: steps[index] === wanted ? null : steps[index] };
  }
}

/** For decoded values. @param {any} one @param {any} other @returns {boolean} */
export function areSame(one, other) {
  if (one === other || !one || !other || typeof one !== "object") return Object.is(one, other);
  if (ArrayBuffer.isView(one))
    return one.length === other.length && one.every((value, at) => Object.is(value, other[at]));
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => areSame(one[key], other[key]));
}
