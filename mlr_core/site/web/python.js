// The page's end of the worker. Events that come while it is busy go together in the next request.

// Milliseconds before a screen is abandoned for a newer one. A quicker screen is always drawn, so that the
// picture follows a slider.
const CANCEL_DELAY = 300;

/** Resolves once the site is stored for offline use, or cannot be. Python then loads from that store. */
async function keepOffline() {
  const registration = await navigator.serviceWorker?.register("offline.js").catch(() => null);
  await registration?.update().catch(() => null);
  const arriving = registration?.installing ?? registration?.waiting ?? registration?.active;
  while (arriving && !["activated", "redundant"].includes(arriving.state))
    await new Promise((resolve) => arriving.addEventListener("statechange", resolve, { once: true }));
}

export class Python {
  /** @param {(message: any) => void} onMessage */
  constructor(onMessage) {
    this.onMessage = onMessage;
    /** @type {any[][]} */
    this.waiting = [];
    this.isBusy = true;
  }

  /** @param {{app: string, runtime: string}} folders */
  async start({ app, runtime }) {
    await keepOffline();
    this.worker = new Worker(`${app}/worker.js`, { type: "module" });
    this.worker.onerror = () =>
      this.onMessage({ failure: "The worker did not start.", missingFile: `${app}/worker.js` });
    this.worker.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.onMessage(message);
      if (!message.done) return;
      this.isBusy = false;
      this.flush();
    };
    this.worker.postMessage({ runtime: new URL(`${runtime}/`, location.href).href });
  }

  /** Fetches the files that offline use may need but the start does not. @param {{runtime: string}} folders */
  storeTheRest({ app, runtime }) {
    if (!navigator.serviceWorker?.controller) return;
    const later = ["highs.js", "highs.wasm", "temml.min.js", "qrcode.js", "reader.zip"].map(
      (name) => `${runtime}/${name}`,
    );
    later.push(`${app}/exports.zip`);
    // No service worker may answer for the folder's address without its last slash. But a browser keeps
    // the host's redirect from there, once it has seen it.
    const unslashed = new URL(".", location.href).href.slice(0, -1);
    const asked = [...later, unslashed].map((address) => fetch(address).then((answer) => answer.blob()));
    Promise.allSettled(asked).then(() => document.body.setAttribute("data-stored", ""));
  }

  /** Opens a link, dropping any earlier link that is still waiting. @param {string} query */
  follow(query) {
    this.waiting = this.waiting.filter(([name]) => name !== "follow");
    this.tell("follow", query);
  }

  /** @param {...any} event its name and arguments */
  tell(...event) {
    this.waiting.push(event);
    const { ticket, askedAt } = this;
    setTimeout(() => URL.revokeObjectURL(ticket), askedAt + CANCEL_DELAY - performance.now());
    this.flush();
  }

  flush() {
    document.body.toggleAttribute("data-busy", this.isBusy || this.waiting.length > 0);
    if (this.isBusy || !this.waiting.length) return;
    this.isBusy = true;
    this.askedAt = performance.now();
    this.ticket = URL.createObjectURL(new Blob(["wanted"], { type: "text/plain" }));
    this.worker.postMessage({ events: JSON.stringify(this.waiting.splice(0)), ticket: this.ticket });
  }
}
