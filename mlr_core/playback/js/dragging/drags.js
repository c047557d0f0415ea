// Where a drag goes: to the boards that can preview it, and to Python.
//
// Python is asked for one screen at a time. While it works, only the latest value waits, so requests never pile up.

/**
 * @typedef {object} Change a setting in someone's hand
 * @property {"rate" | "momentum" | "decay" | "l2" | "start" | "point"} name
 * @property {any} value
 * @property {number} [run] which of a race's runs a rate or a momentum belongs to
 * @property {boolean} [isFromSlider] the hand is then off the board, which may scroll
 * @typedef {() => void} Tell sends the change to Python
 */

/** The previews of all boards. @type {Set<import("./preview.js").Preview>} */
export const previews = new Set();

/** Each is called once, when a drag is over and Python has caught up with it. @type {Set<() => void>} */
const settlers = new Set();

let isHeld = false;
let isAwaitingScreen = false;
/** @type {Tell | null} */
let nextRequest = null;

/** @param {Tell} tell */
function request(tell) {
  nextRequest = null;
  isAwaitingScreen = true;
  tell();
}

/** The hand has moved. @param {Change} change @param {Tell} tell */
export function drag(change, tell) {
  isHeld = true;
  const able = [...previews].filter((preview) => preview.accepts(change));
  for (const preview of able) preview.show(change);
  const needsCore = able.length === 0 || able.some((preview) => preview.needsCore(change));
  if (!needsCore) return;
  if (isAwaitingScreen) nextRequest = tell;
  else request(tell);
}

/** The hand has let go. @param {Tell} tell */
export function drop(tell) {
  isHeld = false;
  request(tell);
}

/** @returns {boolean} whether more is to follow what is sent now. Python then leaves out slow details. */
export function isInHand() {
  return isHeld;
}

/** @returns {boolean} whether Python's values are behind the hand's */
export function isDragging() {
  return isHeld || isAwaitingScreen;
}

/** @param {() => void} settle */
export function afterDrag(settle) {
  settlers.add(settle);
}

/** A host calls this when the screen shows all that was sent to Python. */
export function onScreenCurrent() {
  if (!isAwaitingScreen) return;
  if (nextRequest) return request(nextRequest);
  isAwaitingScreen = false;
  if (isHeld) return;
  for (const settle of settlers) settle();
  settlers.clear();
}
