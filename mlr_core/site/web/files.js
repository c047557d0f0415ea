// The site's own files, and a visitor's.

import { element } from "player/page/dom.js";

/** @type {{app: string, runtime: string, tabs: Record<string, string[]>, pageOfTab: Record<string, string>, moved: Record<string, string>, lessons: any[][]}} */
export const facts = JSON.parse(document.getElementById("facts").textContent);

/** @type {Map<string, Promise<void>>} */
const scripts = new Map();

/** @param {string} path @returns {string} */
export function missing(path) {
  return `The file ${path} could not be loaded. Check the connection, and reload. If that does not help, the site's owner should publish its whole folder again.`;
}

/** Uses a script element, because a page opened from a disk may not call `fetch`. @param {string} path */
export function loadScript(path) {
  const load = (onload, reject) => {
    const onerror = () => {
      scripts.delete(path);
      reject(new Error(missing(path)));
    };
    document.head.append(element("script", { src: path, onload, onerror }));
  };
  if (!scripts.has(path)) scripts.set(path, new Promise(load));
  return scripts.get(path);
}

/**
 * Reads at most one byte past the limit, which is enough for Python to refuse a file as too large.
 * @param {File} file @param {number} megabytes @returns {Promise<string>}
 */
export function inBase64(file, megabytes) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`“${file.name}” could not be opened.`));
    reader.readAsDataURL(file.slice(0, megabytes * 2 ** 20 + 1));
  });
}
