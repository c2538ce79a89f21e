// This runs before JupyterLite, and replaces three of the browser's tools that JupyterLite uses.

// The settings and the lessons keep their addresses when the site is republished, so a cached
// copy is used only after the host has said that it is still right.
const plainFetch = window.fetch;
window.fetch = (resource, options) => plainFetch(resource, { ...options, cache: "no-cache" });

// A kernel runs in a worker, from which python.js reports any trouble in starting.
window.Worker = class extends Worker {
  constructor(...settings) {
    super(...settings);
    this.addEventListener("message", ({ data }) => {
      if (typeof data?.trouble === "string") {
        window.dispatchEvent(new CustomEvent("course-trouble", { detail: data.trouble }));
      }
    });
  }
};

// Each new service worker repeats a waiting input()'s question. The student is asked only once,
// and an answer typed while no service worker was listening is given again.
window.BroadcastChannel = class extends BroadcastChannel {
  answers = new Map();

  constructor(name) {
    super(name);
    this.addEventListener("message", (event) => {
      if (event.data?.pathname?.endsWith("/api/stdin/kernel")) this.askOnce(event);
    });
  }

  askOnce(event) {
    const { requestId } = event.data;
    if (!this.answers.has(requestId)) return this.answers.set(requestId, null);
    event.stopImmediatePropagation();
    if (this.answers.get(requestId)) super.postMessage(this.answers.get(requestId));
  }

  postMessage(message) {
    if (this.answers.has(message?.requestId)) this.answers.set(message.requestId, message);
    super.postMessage(message);
  }
};
