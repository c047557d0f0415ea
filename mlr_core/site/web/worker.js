// Python, off the page's thread.

import { maximise } from "./simplex.js";

// Milliseconds of work before the first look at whether it is still wanted, and between later ones.
const [PATIENCE, LOOK] = [300, 100];
const PACKAGES = "/packages";

let ticket = "";
let due = 0;

/**
 * A busy worker hears no message, and shared memory needs headers that a static host does not send.
 * So each request comes with the address of a blob, which the page revokes to call the work off.
 * @param {string} task @param {number} share
 */
function isWanted(task, share) {
  if (performance.now() < due) return true;
  due = performance.now() + LOOK;
  postMessage(JSON.stringify({ progress: `${task}… ${Math.round(100 * share)}%` }));
  try {
    const request = new XMLHttpRequest();
    request.open("GET", ticket, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** @param {string} address */
async function bytes(address) {
  const answer = await fetch(address);
  if (!answer.ok) throw new Error(`${address} is missing`);
  return answer.arrayBuffer();
}

/** @param {string} runtime its folder's address @returns {Promise<(events: string) => void>} */
async function start(runtime) {
  const [pyodide, highs, ...archives] = await Promise.all([
    import(`${runtime}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL: runtime })),
    import(`${runtime}highs.mjs`).then((module) => module.default()),
    bytes(`${runtime}packages.zip`),
    bytes("lab.zip"),
  ]);
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir: PACKAGES });
  pyodide.pyimport("sys").path.append(PACKAGES);
  const simplex = (gain, constraints) => maximise(highs, gain.toJs(), constraints.toJs());
  return pyodide
    .pyimport("mlr_core.site.worker")
    .start(`${PACKAGES}/lessons`, (news) => postMessage(news), isWanted, simplex);
}

let handler = null;
addEventListener("message", async ({ data }) => {
  try {
    handler ??= start(data.runtime);
    const handle = await handler;
    if (!data.events) return postMessage(JSON.stringify({ done: true }));
    [ticket, due] = [data.ticket, performance.now() + PATIENCE];
    handle(data.events);
    postMessage(JSON.stringify({ done: true }));
  } catch (error) {
    postMessage(JSON.stringify({ done: Boolean(data.events), failure: String(error) }));
  }
});
