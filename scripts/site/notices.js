// The bar above the lessons: where work is kept, whether a lesson is out of date, and what failed.

const NARROW_PX = 700;
const part = (name) => document.getElementById(`course-${name}`);

function showTrouble(text) {
  part("trouble").textContent = text;
  part("trouble").hidden = !text;
}

function makeRoom() {
  document.body.style.setProperty("--course-notices-height", `${part("notices").offsetHeight}px`);
  window.dispatchEvent(new Event("resize"));
}

async function jupyter() {
  while (!window.jupyterapp) await new Promise((resolve) => setTimeout(resolve, 100));
  await window.jupyterapp.restored;
  return window.jupyterapp;
}

async function fetchJson(address) {
  const response = await fetch(new URL(address, import.meta.url));
  return response.json();
}

// The site's version of the lesson in a notebook, if the notebook was made from another.
async function newerThan(context) {
  await context.ready;
  const mine = context.model.getMetadata?.("twentyone");
  const name = mine && (await fetchJson("lessons.json"))[mine.lesson];
  if (!name) return null;
  const content = await fetchJson(`../files/${encodeURIComponent(name)}`);
  const { edition } = content.metadata.twentyone;
  if (edition === mine.edition) return null;
  return { path: name.replace(".ipynb", `-new-${edition}.ipynb`), content };
}

async function openBeside(app, { path, content }) {
  const { contents } = app.serviceManager;
  const root = await contents.get("", { content: true });
  if (!root.content.some((file) => file.path === path)) {
    await contents.save(path, { type: "notebook", format: "json", content });
  }
  await app.commands.execute("docmanager:open", { path });
}

function onClick(button, action) {
  button.onclick = () => action().catch((error) => showTrouble(`That failed: ${error.message}`));
}

async function follow(app) {
  const current = () => app.shell.currentWidget?.context;
  const context = current();
  part("download").disabled = !context;
  onClick(part("download"), () => app.commands.execute("docmanager:download"));
  part("newer").hidden = true;
  const newer = context && (await newerThan(context));
  // On a phone, the list of files would leave the lesson no room.
  if (context && window.innerWidth < NARROW_PX) app.shell.collapseLeft();
  if (newer && context === current()) {
    onClick(part("newer").querySelector("button"), () => openBeside(app, newer));
    part("newer").hidden = false;
  }
}

part("insecure").hidden = window.isSecureContext;
window.addEventListener("course-trouble", (event) => showTrouble(event.detail));
new ResizeObserver(makeRoom).observe(part("notices"));

const app = await jupyter();
app.shell.currentChanged.connect(() => follow(app));
follow(app);
