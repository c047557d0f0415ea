// The page: a recording at first, and then whatever Python says.

import { Board } from "player/board.js";
import { element, preferences } from "player/dom.js";
import { LessonBar } from "player/lesson.js";
import { Dock } from "./controls.js";
import { Python } from "./python.js";

const NOTES = {
  loading: "You can play this now. The controls come alive once Python has loaded.",
  other: "Python is loading. Until then this is the opening run, not yet the link's.",
  live: "The controls are live.",
  file: "This is a recording. For live controls, put the folder on a web host, or run “python -m http.server” in it and open the address that it prints.",
  failed: "Python could not start here, so this is a recording. Reload, or try an up-to-date browser.",
  fault:
    "Softmax Lab ran into a fault of its own. Change a setting, or reload: the address has your settings.",
};
const part = (id) => document.getElementById(id);
const facts = JSON.parse(part("facts").textContent);
const python = new Python(hear);
const bar = new LessonBar((position) => python.tell("beat", position));
const dock = new Dock(part("dock"), (key, value) => python.tell("control", key, value));
/** @type {{board?: Board, screen?: string, boardScreen?: string, content?: any, cue?: string, isLive?: boolean}} */
const page = {};

/** @param {string} text */
function note(text) {
  part("note").textContent = text;
}

/** @param {string} screen */
function showScreen(screen) {
  if (screen !== page.screen) {
    part("refusal").hidden = true;
    document.querySelector("main").scrollTop = 0;
  }
  page.screen = document.body.dataset.screen = screen;
  part("board").classList.toggle("stale", screen !== page.boardScreen);
  for (const link of document.querySelectorAll("nav [data-screen]"))
    link.setAttribute("aria-pressed", link.dataset.screen === screen);
  document.querySelector("nav [aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function showFrame({ screen, groups, lesson, notices }) {
  showScreen(screen);
  dock.show(groups);
  if (lesson) bar.load(lesson);
  if (!lesson || !bar.root.isConnected) part("lesson").replaceChildren(...(lesson ? [bar.root] : []));
  part("notices").hidden = !notices.length;
  part("notices").firstElementChild.textContent = notices.slice(0, 5).join(" ");
}

/** @param {any} news @param {boolean} isLatest no newer event is waiting */
function showBoard({ json, tokens, step, views, staging }, isLatest) {
  if (json) page.content = [json, tokens];
  part("refusal").hidden = true;
  const isNew = page.boardScreen !== page.screen;
  if (isNew) {
    const { screen } = page;
    page.board?.destroy();
    page.board = new Board(part("board"), (name, value) => python.tell("board", screen, name, value), true);
    page.boardScreen = screen;
  }
  const { board } = page;
  const isNewBeat = staging?.cue !== page.cue;
  page.cue = staging?.cue;
  part("board").classList.remove("stale");
  if (isNewBeat) document.querySelector("main").scrollTop = 0;
  if (isLatest || isNew) board.setViews(views);
  if (json || isNew) board.load(...page.content);
  board.stage(staging);
  if (isNew || isNewBeat || (isLatest && step !== board.reported)) board.command(step);
  if (isNewBeat && staging) bar.direct(board, staging);
}

function showShared({ link, picture, lacksData }) {
  Object.assign(part("qr"), { hidden: !picture, src: picture ?? "data:," });
  part("link").textContent = link;
  part("copy").textContent = "Copy the link";
  part("lacks-data").hidden = !lacksData;
}

/** @param {any} news from `site/host.py`, or from the worker itself */
function hear(news) {
  const isLatest = !python.waiting.length;
  if (news.failure) return fail(news.failure);
  if (news.progress) note(news.progress);
  if (news.shared) showShared(news.shared);
  if (news.groups && isLatest) {
    showFrame(news);
    // Back returns to the last screen, not to the last value of a slider.
    const isAnother = history.state !== null && history.state !== news.screen;
    history[isAnother ? "pushState" : "replaceState"](news.screen, "", `?${news.query}`);
    preferences.set(location.pathname, JSON.stringify(news.kept));
  } else if (news.groups) showScreen(news.screen);
  if (news.board) showBoard(news.board, isLatest);
  if (news.exact) page.board.setExact(news.exact);
  if (news.message) page.board.setMessage(news.message);
  if (news.refusal) Object.assign(part("refusal"), { hidden: false, textContent: news.refusal });
  if (news.board || news.refusal || news.screen === "lessons") goLive();
  if (news.done && page.isLive) note(NOTES.live);
}

function goLive() {
  if (page.isLive || python.waiting.length) return;
  page.isLive = true;
  part("dock").disabled = false;
  note(NOTES.live);
  (page.board?.queue ?? Promise.resolve()).then(() => document.body.setAttribute("data-live", ""));
}

/** @param {string} reason */
function fail(reason) {
  reportError(new Error(reason));
  note(page.isLive ? NOTES.fault : NOTES.failed);
  document.body.dataset.trouble = "";
}

/** A script, because a page on a disk may fetch nothing. @param {string} lesson "" for the opening screen */
function showRecording(lesson) {
  return new Promise((resolve) => {
    window.softmaxLabRecorded = (news) => {
      if (page.isLive) return resolve();
      showFrame(news);
      showBoard(news.board, true);
      if (news.message) page.board.setMessage(news.message);
      resolve(news.query);
    };
    document.head.append(
      element("script", { src: `${facts.app}/first-${lesson}.js`, onerror: () => resolve() }),
    );
  });
}

function card({ id, title, summary }) {
  const onclick = () => {
    python.tell("lesson", id);
    if (!page.isLive) showRecording(id);
  };
  const words = element("span", {}, element("b", {}, title), summary);
  return element(
    "button",
    { type: "button", onclick },
    element("img", { loading: "lazy", src: `${facts.app}/card-${id}.svg`, alt: "" }),
    words,
  );
}

function listen() {
  for (const [index, lesson] of facts.cards.entries()) {
    if (lesson.topic !== facts.cards[index - 1]?.topic)
      part("cards").append(element("h2", {}, lesson.topic || "For this class"));
    part("cards").append(card(lesson));
  }
  for (const link of document.querySelectorAll("nav [data-screen]")) {
    const { screen } = link.dataset;
    link.addEventListener("click", () => {
      python.tell("screen", screen);
      if (screen === "lessons") showScreen(screen);
      else if (screen === "train" && !page.isLive && page.boardScreen === screen) showScreen(screen);
      else if (!page.isLive) part("note").animate({ background: ["#f2c20066", "transparent"] }, 1200);
    });
  }
  addEventListener("popstate", () => python.tell("follow", location.search.slice(1)));
  part("copy").hidden = !navigator.clipboard;
  part("copy").addEventListener("click", async () => {
    await navigator.clipboard.writeText(part("link").textContent);
    part("copy").textContent = "Copied";
  });
  part("dismiss").addEventListener("click", () => python.tell("dismiss"));
  part("share").addEventListener("click", () => {
    // Python knows whether the screen needs the student's number. Until it answers, the link has none.
    const link = new URL(location.href);
    link.searchParams.delete("student");
    showShared({ link: link.href });
    python.tell("share", location.href.split(/[?#]/)[0]);
    part("sharing").showModal();
  });
  part("file").addEventListener("change", async ({ target }) => {
    python.tell("open", await target.files[0].slice(0, 60e6).text());
    target.value = "";
    part("sharing").close();
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    const { message } = page.board.spec;
    page.board.load(...page.content);
    page.board.setMessage(message);
  });
}

listen();
const query = new URLSearchParams(location.search);
const lesson = facts.cards.find(({ id }) => id === query.get("lesson"))?.id ?? "";
python.tell("restore", JSON.parse(preferences.get(location.pathname) ?? "{}"));
python.tell("follow", query.toString());
const recorded = new URLSearchParams(await showRecording(lesson));
const isRecorded = [...query].every(([name, value]) => recorded.get(name) === value);
note(location.protocol === "file:" ? NOTES.file : isRecorded ? NOTES.loading : NOTES.other);
// The first picture should not share the connection with Python.
await page.board?.queue;
if (location.protocol !== "file:") python.start(facts).catch((error) => fail(error.message));
