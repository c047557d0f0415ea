// Small helpers for the page around the plots.

/**
 * Children are appended as nodes or as plain text, so users' names never become markup.
 * @param {string} tag @param {Record<string, any>} attributes "on…" keys become listeners
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** Like `element`, in SVG. @param {string} tag @param {Record<string, any>} attributes @param {...(Node | string)} children */
export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.map((child) => (typeof child === "string" ? inOrder(child) : child)));
  return node;
}

/** @param {string} name @param {Blob} content */
export function saveFile(name, content) {
  const link = element("a", { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {{name: string, content: string}} file in base64, as Python sends it */
export function saveEncoded({ name, content }) {
  saveFile(name, new Blob([Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0))]));
}

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  "Step forward": "M9 5.5 15.5 12 9 18.5l-1.7-1.7 4.8-4.8-4.8-4.8z",
  "Step back": "M15 5.5 8.5 12l6.5 6.5 1.7-1.7-4.8-4.8 4.8-4.8z",
  First: "M6 6h2v12H6zM18 6v12l-9-6z",
  Last: "M16 6h2v12h-2zM6 6v12l9-6z",
  Enlarge: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
  Save: "M11 4h2v8l3-3 1.4 1.4L12 15.8 6.6 10.4 8 9l3 3zM5 18h14v2H5z",
  Shrink: "M8 4h2v6H4V8h4zM14 4h2v4h4v2h-6zM4 14h6v6H8v-4H4zM14 14h6v2h-4v4h-2z",
};

/** @param {HTMLElement} button @param {keyof ICONS} icon @param {string} label @param {string} hint */
export function setIcon(button, icon, label = icon, hint = label) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  button.setAttribute("aria-label", label);
  button.title = hint;
}

/** @param {keyof ICONS} icon @param {string} hint @param {() => void} onclick @param {string} label */
export function iconButton(icon, hint, onclick, label = icon) {
  const button = element("button", { type: "button", class: "sl-icon", onclick });
  setIcon(button, icon, label, hint);
  return button;
}

const MARKS = /\p{Bidi_Control}/gu;
const LAST_RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?![ \u200c…'-]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc])/g;

/** As `theme.in_order` in Python: a name's direction must not reach the numbers after it. @param {string} text */
function inOrder(text) {
  return text.replace(MARKS, "").replace(LAST_RIGHT_TO_LEFT, "$&\u200e");
}

/** Changes the text node in place, and only if need be, to spare the page a layout. @param {HTMLElement} node @param {string} wanted */
export function setText(node, wanted) {
  const text = inOrder(String(wanted ?? ""));
  if (!node.firstChild || !text) node.textContent = text;
  else if (node.firstChild.data !== text) node.firstChild.data = text;
}

/** Choices of view, such as a log axis, last as long as the tab. An embedded page may have no storage. */
export const preferences = {
  /** @param {string} name @returns {string | null} */
  get(name) {
    try {
      return sessionStorage.getItem(`softmax-lab:${name}`);
    } catch {
      return null;
    }
  },
  /** @param {string} name @param {string} value @returns {boolean} whether it is kept */
  set(name, value) {
    try {
      // An older value must not stand in for one that does not fit.
      sessionStorage.removeItem(`softmax-lab:${name}`);
      sessionStorage.setItem(`softmax-lab:${name}`, value);
      return true;
    } catch {
      return false;
    }
  },
};

const probe = document.createElement("canvas").getContext("2d");

/** @param {string} text @param {string} font as in CSS @returns {number} pixels */
export function widthOf(text, font) {
  probe.font = font;
  return probe.measureText(text).width;
}

/** @param {string} colour any opaque CSS colour @returns {number[]} red, green and blue */
export function channels(colour) {
  probe.fillStyle = colour;
  return [1, 3, 5].map((at) => Number.parseInt(probe.fillStyle.slice(at, at + 2), 16));
}
