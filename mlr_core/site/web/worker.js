// Python, off the page's thread.

import { maximise } from "./simplex.js";

// Milliseconds of work before the first check of whether the page still wants it.
const FIRST_CHECK_DELAY = 300;
// Milliseconds between later checks.
const CHECK_INTERVAL = 100;
const PACKAGES = "/packages";

const send = (message) => postMessage(JSON.stringify(message));

// The address of the blob that stands for the current request. See `isWanted`.
let ticket = "";
let nextCheckAt = 0;

/**
 * A busy worker hears no message, and shared memory needs headers that a static host does not send.
 * So each request comes with the address of a blob, which the page revokes to call the work off.
 * @param {string} task @param {number} share
 */
function isWanted(task, share) {
  if (performance.now() < nextCheckAt) return true;
  nextCheckAt = performance.now() + CHECK_INTERVAL;
  send({ progress: `${task}… ${Math.round(100 * share)}%` });
  try {
    const request = new XMLHttpRequest();
    request.open("GET", ticket, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** @param {string | URL} address @returns {string} the file's path within the site's folder */
function pathOf(address) {
  return new URL(address, location.href).pathname.split("/").slice(-2).join("/");
}

/** @param {string | URL} address @returns {Error} */
function reportMissing(address) {
  send({ failure: `${address} is missing`, missingFile: pathOf(address) });
  return Object.assign(new Error(`${address} is missing`), { isReported: true });
}

// If its wasm file is missing or has the wrong type, Pyodide only logs a warning and never answers. So
// `fetch` is wrapped to report the first case and to correct the second.
const fetchAsItIs = fetch;
self.fetch = async (address, options) => {
  const answer = await fetchAsItIs(address, options).catch(() => null);
  if (!answer?.ok || answer.headers.get("content-type")?.includes("html")) throw reportMissing(address);
  if (!String(address).endsWith(".wasm")) return answer;
  return new Response(answer.body, { headers: { "content-type": "application/wasm" } });
};

/** @param {string} address */
function importModule(address) {
  return import(address).catch(() => Promise.reject(reportMissing(address)));
}

/** Python cannot wait for a promise, so this blocks. @param {string} address @returns {ArrayBuffer | null} */
function fetchAtOnce(address) {
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  try {
    request.open("GET", address, false);
    request.send();
  } catch {
    return null;
  }
  const isPage = request.getResponseHeader("content-type")?.includes("html");
  return request.status === 200 && !isPage ? request.response : null;
}

/** @param {string} runtime its folder's address @returns {Promise<(events: string) => Promise<void>>} */
async function start(runtime) {
  const startPython = async () => {
    const modules = ["pyodide.js", "pyodide.asm.js"].map((name) => importModule(runtime + name));
    const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(modules);
    return loadPyodide({ indexURL: runtime, createPyodideModule });
  };
  const bytes = async (address) => (await fetch(address)).arrayBuffer();
  const [pyodide, ...archives] = await Promise.all([
    startPython(),
    bytes(`${runtime}packages.zip`),
    bytes("lab.zip"),
  ]);
  const unpack = (archive) => pyodide.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  archives.forEach(unpack);
  pyodide.pyimport("sys").path.append(PACKAGES);
  const unloaded = {
    reader: `${runtime}reader.zip`,
    exports: "exports.zip",
  };
  let highs;
  const handle = pyodide.pyimport("mlr_core.site.worker").start(`${PACKAGES}/lessons`, {
    send: (message) => postMessage(message),
    isWanted,
    hasSolver: () => Boolean(highs),
    maximise: (gain, constraints) => maximise(highs, gain.toJs(), constraints.toJs()),
    load(part) {
      if (!unloaded[part]) return "";
      const archive = fetchAtOnce(unloaded[part]);
      if (!archive) return `The file ${pathOf(unloaded[part])} could not be loaded. Check the connection.`;
      unpack(archive);
      delete unloaded[part];
      return "";
    },
  });
  return async (events) => {
    if (handle(events)) return;
    // Python has stopped for lack of the solver. Once that has loaded, it goes on with no new events.
    const { default: loadHighs } = await importModule(`${runtime}highs.js`);
    highs = await loadHighs();
    handle("[]");
  };
}

let handler = null;
addEventListener("message", async ({ data }) => {
  try {
    handler ??= start(data.runtime);
    const handle = await handler;
    ticket = data.ticket;
    nextCheckAt = performance.now() + FIRST_CHECK_DELAY;
    if (data.events) await handle(data.events);
    send({ done: true });
  } catch (error) {
    if (data.events) send({ done: true });
    if (!error.isReported) send({ failure: String(error) });
  }
});
