// The page: recordings at first, and then whatever Python says.

import { isInHand, onScreenCurrent } from "player/dragging/drags.js";
import { Mounts } from "player/mount.js";
import { element, preferences, saveEncoded } from "player/page/dom.js";
import { renderer } from "player/page/formulas.js";
import { belongsToControl } from "player/page/keys.js";
import * as store from "player/page/store.js";
import { drawInto } from "./blocks.js";
import { Dock } from "./dock.js";
import { facts, loadScript, missing } from "./files.js";
import { Python } from "./python.js";
import { after, recordingFor } from "./recordings.js";

const NOTES = {
  loading: "You can look around now. The controls come alive once Python has loaded.",
  other: "Python is loading. Until then, this screen does not have the link's own settings.",
  file: "These are recordings. For live controls, put the folder on a web host, or run “python -m http.server” in it and open the address that it prints.",
  failed: "Python could not start, so these are recordings.",
  fault:
    "Softmax Lab ran into a fault of its own. Change a setting, or reload: the address has your settings.",
};
const part = (id) => document.getElementById(id);
const python = new Python(onMessage);
const dock = new Dock(part("dock"));
renderer.load = () => loadScript(`${facts.runtime}/temml.min.js`);
const query = () => new URLSearchParams(location.search);

/** What the blocks may ask of the page. */
const page = {
  mounts: new Mounts(),
  /** @type {Map<string, HTMLElement>} */
  slowPlaces: new Map(),
  isLive: false,
  // No newer event is waiting for Python.
  isLatest: true,
  tell,
  /** @param {Promise<any> | undefined} work */
  waitFor(work) {
    work?.catch((error) => complain(error.message));
  },
  /**
   * Python gives only a link's query. A recording has the default settings in it, so the address is used then.
   * @param {string} text
   */
  wholeLink(text) {
    if (!text.startsWith("?")) return text;
    const link = new URL(page.isLive ? text : location.search, location.href);
    // Only Python knows whether a screen is made from the student number.
    if (!page.isLive) link.searchParams.delete("student");
    return link.href;
  },
};
/** @type {{screen?: string, body: any[], early: any[][], hasFailed?: boolean}} */
const shown = { body: [], early: [] };
/** What Python was last told of the two kinds of storage, and the lasting parts as they were last kept. */
const kept = { works: "true,true", parts: {} };
/** While a slider is held, the banners wait here. A bar that changed its size would move the slider. */
const drag = { isUnderWay: false, banners: null, isKnownToPython: false };

/** @param {...any} event its name and arguments */
function tell(...event) {
  if (page.isLive) {
    if (isInHand() !== drag.isKnownToPython) python.waiting.push(["dragging", isInHand()]);
    drag.isKnownToPython = isInHand();
    return python.tell(...event);
  }
  const next = after(query(), event);
  // What is done to a recording's player is told to Python once that has the same screen.
  if (!next) return shown.early.push(event);
  history[event[0] === "page" ? "pushState" : "replaceState"](null, "", `?${next}`);
  return follow();
}

/** Go where the address says. */
async function follow() {
  shown.early = [];
  python.follow(location.search.slice(1));
  if (page.isLive) return;
  store.markAwaited(true, query().get("student"));
  const asked = location.search;
  try {
    const recording = await recordingFor(query());
    if (page.isLive || asked !== location.search) return;
    recording.forEach(draw);
    const recorded = new URLSearchParams(recording[0].frame.query);
    const isExact = [...query()].every(
      ([name, value]) => /^(v|page|tab|part)$/.test(name) || recorded.get(name) === value,
    );
    if (!shown.hasFailed)
      note(location.protocol === "file:" ? NOTES.file : isExact ? NOTES.loading : NOTES.other);
  } catch {
    // Offline, most recordings are not stored. Python is, and will draw the screen.
    note(NOTES.loading);
  }
}

/** @param {string} text */
function note(text) {
  part("note").textContent = text;
}

/** @param {string} text */
function complain(text) {
  Object.assign(part("trouble"), { hidden: false, textContent: text });
}

function scrollToTop() {
  for (const scroller of [window, document.querySelector("main")]) scroller.scrollTo(0, 0);
}

function drawFrame({
  page: name,
  tab,
  tabs,
  staging,
  toolbar,
  banners,
  controls,
  isPresenting,
  isOnBeat,
  hasMoved,
}) {
  const isAnother = `${name} ${tab}` !== shown.screen;
  if (isAnother) {
    shown.screen = `${name} ${tab}`;
    shown.body = [];
    drawInto(part("body"), [], page);
    drawTabs(tabs, tab);
    for (const link of document.querySelectorAll("nav a"))
      link.ariaCurrent = link.dataset.page === name ? "page" : null;
    document.body.dataset.page = name;
  }
  if (hasMoved) {
    for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    scrollToTop();
  }
  document.body.className = [...staging.map((mark) => `sl-${mark}`), isPresenting ? "presenting" : ""].join(
    " ",
  );
  drawInto(part("toolbar"), toolbar, page);
  if (drag.isUnderWay) drag.banners = banners;
  else drawInto(part("banners"), banners, page);
  document.body.classList.toggle("in-lesson", isOnBeat);
  dock.show(controls, page, Boolean(document.querySelector(".sl-lesson, [data-name=solution_bar]")));
  if (hasMoved) dock.sections.scrollTop = 0;
  if (isAnother || hasMoved)
    for (const current of document.querySelectorAll("nav [aria-current], #tabs [aria-selected=true]"))
      current.parentNode.scrollLeft += current.getBoundingClientRect().x - current.parentNode.offsetLeft - 60;
}

/** @param {Record<string, string>} titles @param {string} current */
function drawTabs(titles, current) {
  const hadFocus = part("tabs").contains(document.activeElement);
  const tab = ([name, title]) =>
    element(
      "button",
      { role: "tab", "aria-selected": name === current, onclick: () => tell("tab", name) },
      title,
    );
  part("tabs").replaceChildren(...Object.entries(titles).map(tab));
  const selected = part("tabs").querySelector("[aria-selected=true]");
  if (hadFocus) selected?.focus();
}

/** @param {any} message a piece of a screen, from `site/host.py` */
function draw(message) {
  if (message.frame) drawFrame(message.frame);
  if (message.part) {
    shown.body[message.part.at] = message.part.spec;
    drawInto(part("body"), shown.body, page, message.part.at);
  }
  if (message.bodyEnds !== undefined) {
    shown.body.length = message.bodyEnds;
    drawInto(part("body"), shown.body, page, -1);
    page.mounts.dropUnused();
  }
  if (message.filled) drawInto(page.slowPlaces.get(message.filled.key), message.filled.parts, page);
  if (message.latePart) page.mounts.addLatePart(message.latePart);
}

/** @param {any} message from Python, or from its worker */
function onMessage(message) {
  page.isLatest = !python.waiting.length;
  if (message.failure) return fail(message);
  if (message.frame) keep(message);
  if (message.frame && page.isLatest) {
    page.isLive = true;
    writeAddress(message.frame);
  }
  // Until then the visitor has gone on, and the recordings are ahead of Python.
  if (!page.isLive) return;
  if (message.progress) note(message.progress);
  if (message.download) saveEncoded(message.download);
  draw(message);
  if (message.bodyEnds !== undefined) page.waitFor(markLive());
  const hasCaughtUp = message.bodyEnds !== undefined || message.done;
  if (hasCaughtUp && python.waiting.length === 0) onScreenCurrent();
  if (message.done) note("");
}

/** Safari refuses more than a hundred changes of the address in ten seconds. The last is then tried again. */
let addressTimer;

function writeAddress(frame) {
  // Back returns to the last page, not to the last value of a slider.
  const isAnother =
    document.body.hasAttribute("data-live") && history.state !== null && history.state !== frame.page;
  const write = () => {
    try {
      history[isAnother ? "pushState" : "replaceState"](frame.page, "", frame.query);
    } catch {
      addressTimer = setTimeout(write, 1000);
    }
  };
  clearTimeout(addressTimer);
  if (isAnother || frame.query !== location.search || history.state === null) write();
}

/** @param {{stored: Record<string, string>, lasting: Record<string, string>}} parts */
function keep({ stored, lasting }) {
  for (const [name, text] of Object.entries(lasting))
    if (text !== kept.parts[name]) store.keep(JSON.parse(text));
  kept.parts = lasting;
  const works = [preferences.set(location.pathname, JSON.stringify(stored)), store.isLasting()];
  if (String(works) !== kept.works) python.tell("storage", ...works);
  kept.works = String(works);
}

async function markLive() {
  for (const event of shown.early.splice(0)) python.tell(...event);
  if (document.body.hasAttribute("data-live")) return;
  store.markAwaited(false);
  // A sheet may have been typed into, and left, while Python was loading.
  if (store.hasTyped()) python.tell("store_changed", store.read({ withTyped: true }));
  await pictures();
  document.body.setAttribute("data-live", "");
  python.storeTheRest(facts);
}

function pictures() {
  return Promise.all([...page.mounts.players.values()].map(({ board }) => board.queue));
}

function fail({ failure, missingFile }) {
  if (!missingFile) reportError(new Error(failure));
  const reason = page.isLive ? NOTES.fault : `${NOTES.failed} Reload to try again.`;
  if (missingFile) complain(missing(missingFile));
  note(missingFile && page.isLive ? "" : reason);
  shown.hasFailed = true;
}

function endDrag() {
  if (drag.banners) drawInto(part("banners"), drag.banners, page);
  drag.isUnderWay = false;
  drag.banners = null;
}

function listen() {
  document.querySelector("nav").addEventListener("click", (event) => {
    if (!event.target.dataset.page || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    tell("page", event.target.dataset.page);
  });
  addEventListener("popstate", follow);
  store.watch(() => python.tell("store_changed", store.read({ withTyped: false })));
  addEventListener("pointerdown", ({ target }) => {
    drag.isUnderWay = Boolean(target.matches?.(".slider input"));
  });
  for (const ending of ["pointerup", "touchend", "touchcancel", "change"]) addEventListener(ending, endDrag);
  // What becomes of a table is said at the top of the page.
  part("dock").addEventListener("change", ({ target }) => target.type === "file" && scrollToTop());
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !belongsToControl(event))
      document.querySelector("[data-key=leave_presentation]")?.click();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => page.mounts.refresh());
}

// A module can run before a deferred script has.
if (!window.Plotly && document.readyState !== "complete")
  await new Promise((loaded) => addEventListener("load", loaded));
if (window.Plotly) {
  listen();
  const tabParts = JSON.parse(preferences.get(location.pathname) ?? "{}");
  python.tell("restore", tabParts, store.read({ withTyped: true }));
  await follow();
  // The first picture should not share the connection with Python.
  await pictures();
  if (location.protocol !== "file:") python.start(facts).catch((error) => fail({ failure: error.message }));
} else complain(missing(`${facts.runtime}/plotly.js`));
