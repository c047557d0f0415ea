// Until Python has loaded, links lead to screens that were recorded when the site was built.

import { facts, loadScript } from "./files.js";

const loaded = new Map();
window.softmaxLabRecorded = (name, message) => loaded.set(name, message);

/**
 * The name of the recording for a link. It must choose the same screen as `Site.on_follow` in host.py.
 * @param {URLSearchParams} query @returns {string}
 */
function nameFor(query) {
  const page = query.get("page");
  const tab = query.get("tab");
  const lesson = facts.lessons.flat().find(({ id }) => id === query.get("lesson"));
  const beat = Number(query.get("beat")) || 1 + lesson?.questions[Number(query.get("part"))];
  if (lesson && Number.isInteger(beat) && beat > 0 && beat <= lesson.beats)
    return `lesson.${lesson.id}.${beat}`;
  const chosen = [facts.moved[`${page} ${tab}`], page, facts.pageOfTab[tab], "train"].find((name) =>
    Object.hasOwn(facts.tabs, name),
  );
  return `${chosen}.${facts.tabs[chosen].includes(tab) ? tab : facts.tabs[chosen][0]}`;
}

/** @param {URLSearchParams} query @returns {Promise<any[]>} the messages that Python sent for that screen */
export async function recordingFor(query) {
  const name = nameFor(query);
  await loadScript(`${facts.app}/${name}.js`);
  return loaded.get(name);
}

/**
 * Where an event leads, if that is known without Python.
 * @param {URLSearchParams} query @param {any[]} event @returns {URLSearchParams | undefined}
 */
export function after(query, [name, key, value]) {
  if (name === "page" || name === "tab") {
    const next = new URLSearchParams(query.has("lesson") ? { page: query.get("page") ?? "train" } : query);
    if (name === "page") next.delete("tab");
    next.set(name, key);
    return next;
  }
  if (key === "lesson_close") return new URLSearchParams({ page: "lessons" });
  if (name !== "block" || !key.startsWith("lesson")) return undefined;
  if (key !== "lesson") return new URLSearchParams({ lesson: key.replace("lesson_", "") });
  const row = facts.lessons.find((lessons) => lessons.some(({ id }) => id === query.get("lesson")));
  const course = row.flatMap(({ id, beats }) => Array.from({ length: beats }, (_, at) => [id, at + 1]));
  return new URLSearchParams({ lesson: course[value][0], beat: course[value][1] });
}

/** @param {string} key of a button @returns {boolean} */
export function worksWithoutPython(key) {
  return key.startsWith("lesson_");
}
