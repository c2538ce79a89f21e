// The bar above the lessons: where work is kept, whether a lesson is out of date, and what failed.

const NARROW_PX = 700;
const element = (name) => document.getElementById(`course-${name}`);

function showTrouble(text) {
  element("trouble").textContent = text;
  element("trouble").hidden = !text;
}

// Move JupyterLab down, so that the bar does not cover it.
function makeRoom() {
  document.body.style.setProperty("--course-notices-height", `${element("notices").offsetHeight}px`);
  window.dispatchEvent(new Event("resize"));
}

async function waitForJupyter() {
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 100));
  await window.jupyterapp.restored;
  return window.jupyterapp;
}

async function fetchJson(address) {
  const response = await fetch(new URL(address, import.meta.url));
  return response.json();
}

// Return the site's edition of the open lesson, or null if the student already has that edition.
async function findNewerEdition(context) {
  await context.ready;
  const saved = context.model.getMetadata?.("twentyone");
  const name = saved && (await fetchJson("lessons.json"))[saved.lesson];
  if (!name) return null;
  const content = await fetchJson(`../files/${encodeURIComponent(name)}`);
  const { edition } = content.metadata.twentyone;
  if (edition === saved.edition) return null;
  return { path: name.replace(".ipynb", `-new-${edition}.ipynb`), content };
}

// Open the newer edition as a separate file. If that file exists, it may hold work, so it is kept.
async function openBeside(app, { path, content }) {
  const { contents } = app.serviceManager;
  const root = await contents.get("", { content: true });
  if (!root.content.some((file) => file.path === path)) {
    await contents.save(path, { type: "notebook", format: "json", content });
  }
  await app.commands.execute("docmanager:open", { path });
}

function onClick(button, action) {
  button.onclick = () => action().catch((error) => showTrouble(`That did not work: ${error.message}`));
}

async function updateBar(app) {
  const current = () => app.shell.currentWidget?.context;
  const context = current();
  element("download").disabled = !context;
  onClick(element("download"), () => app.commands.execute("docmanager:download"));
  element("newer").hidden = true;
  const newer = context && (await findNewerEdition(context));
  // On a phone, the list of files would leave the lesson no room.
  if (context && window.innerWidth < NARROW_PX) app.shell.collapseLeft();
  if (newer && context === current()) {
    onClick(element("newer").querySelector("button"), () => openBeside(app, newer));
    element("newer").hidden = false;
  }
}

element("insecure").hidden = window.isSecureContext;
window.addEventListener("course-trouble", (event) => showTrouble(event.detail));
new ResizeObserver(makeRoom).observe(element("notices"));

const app = await waitForJupyter();
app.shell.currentChanged.connect(() => updateBar(app));
updateBar(app);
