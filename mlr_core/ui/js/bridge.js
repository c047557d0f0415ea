// The bridge between Streamlit's components and the parts that the browser draws itself.

import { isDragging, isInHand, onScreenCurrent } from "./dragging/drags.js";
import { Mounts } from "./mount.js";
import { saveEncoded } from "./page/dom.js";

// The milliseconds for which a board that has left the page is kept, with its zoom and its play.
const REMOUNT = 1000;
// A message is lost if the connection is. After this many milliseconds, a drag stops waiting for its answer.
const LONGEST_WAIT = 8000;

/** @param {string[]} frames @returns {Promise<Blob>} */
async function animator(frames) {
  const request = { method: "POST", headers: { "content-type": "application/json" } };
  const answer = await fetch("animation", { ...request, body: JSON.stringify(frames) });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.blob();
}

const mounts = new Mounts(animator);
// Streamlit sends the latest download again with every rerun.
let lastSaved = "";

/** @param {{name: string, content: string, id: string}} file */
function saveOnce(file) {
  if (file.id !== lastSaved) saveEncoded(file);
  lastSaved = file.id;
}

let serial = 0;
/** The message of a drag that Python has yet to answer. */
const awaited = { serial: 0, timer: undefined };

/** Each message has a higher serial number. It also makes a repeated value, such as a second click, a change. */
function nextSerial() {
  serial = Math.max(Date.now(), serial + 1);
  if (isDragging()) {
    awaited.serial = serial;
    clearTimeout(awaited.timer);
    awaited.timer = setTimeout(onScreenCurrent, LONGEST_WAIT);
  }
  return serial;
}

/** @param {number} heard the serial number of the latest message that the screen shows */
function acknowledge(heard) {
  if (heard < awaited.serial) return;
  clearTimeout(awaited.timer);
  // The screen's board may be in the same batch of updates, and come after this one.
  awaited.timer = setTimeout(onScreenCurrent);
}

/** Runs on mounting, and again whenever the data or the theme change. @param {any} component */
export function update({ data: bytes, parentElement, setStateValue }) {
  // A line of settings, and then the board, if there is one.
  const [settings, board] = new TextDecoder().decode(bytes).split("\n");
  const data = { ...JSON.parse(settings), board };
  const send = (name, value) =>
    setStateValue(name, { value, session: data.session, serial: nextSerial(), isHeld: isInHand() });
  if (data.kind === "player") mounts.player(data, parentElement, send);
  else if (data.kind === "late part") mounts.addLatePart(data);
  else if (data.kind === "acknowledgement") acknowledge(data.heard);
  else if (data.kind === "download") saveOnce(data);
  else mounts[data.kind](data.state, parentElement, (value) => send("event", value));
}

/** Streamlit also calls this for a board that it mounts again at once, as on a change of theme. So it waits. */
export function remove() {
  setTimeout(() => mounts.dropUnused(), REMOUNT);
}
