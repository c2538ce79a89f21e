// The browser's side of a panel. It shows what the kernel drew, and passes on each press that the
// player meant. The rules, the words and the drawing are all in Python.

// ipywidgets cannot set these from Python.
const LABELS = {
  ".noUi-handle, .ui-slider-handle": { "aria-label": "Bet slider" },
  ".t21-notes": { "aria-live": "polite" },
  ".t21-log": { role: "region", "aria-label": "Game log", tabindex: "0" },
};

function label(panel) {
  for (const [selector, attributes] of Object.entries(LABELS)) {
    for (const [name, value] of Object.entries(attributes)) {
      const part = panel.querySelector(selector);
      if (part && !part.hasAttribute(name)) part.setAttribute(name, value);
    }
  }
}

// After a reload, JupyterLab shows no widget in an untrusted notebook, even one that is still
// running. A cell that names this live panel was run in this kernel, so it gets its trust back.
function initialize({ model }) {
  const cells = model.widget_manager?.context?.model?.cells;
  for (let place = 0; place < cells?.length; place++) {
    const cell = cells.get(place);
    const outputs = cell.trusted ? [] : (cell.outputs?.toJSON() ?? []);
    const ids = outputs.map((each) => each.data?.["application/vnd.jupyter.widget-view+json"]?.model_id);
    if (ids.includes(model.get("panel_id"))) cell.trusted = true;
  }
}

function render({ model, el }) {
  el.innerHTML = '<div class="t21-table"></div><div class="t21-status" role="status" tabindex="-1"></div>';
  const [table, status] = el.children;
  let panel, pressed, dragged;

  function draw() {
    const { felt, words, legal, others, next } = model.get("shown");
    table.innerHTML = felt;
    status.innerHTML = words;
    const buttons = [...(panel?.querySelectorAll("button") ?? [])];
    for (const [id, state] of Object.entries(others)) {
      model.widget_manager?.get_model(id).then((widget) => widget.set_state(state));
    }
    // That takes effect a moment later, but the focus needs its button now.
    legal.forEach((isLegal, place) => buttons[place]?.toggleAttribute("disabled", !isLegal));
    // At the end of a hand the focus rests on the result, where another Enter does nothing.
    if (pressed?.disabled) (buttons[next] ?? status).focus({ preventScroll: true });
    pressed = null;
  }

  // A press says which table the player saw and what the bet read, as both can lag on a slow line.
  function press(button) {
    pressed = button;
    const typed = panel.querySelector(".widget-text input")?.value;
    model.send({
      button: [...panel.querySelectorAll("button")].indexOf(button),
      turn: model.get("shown").turn,
      bet: dragged ? panel.querySelector(".widget-readout").textContent : typed,
    });
  }

  function onClick(event) {
    const button = event.target.closest("button");
    if (!button) return;
    event.stopPropagation();
    if (event.detail < 2) press(button); // the second click of a double click counts 2
  }

  function onKey(event) {
    const { key, target } = event;
    if (target.closest(".widget-slider")) dragged ||= /^(Arrow|Page|Home|End)/.test(key);
    if (event.shiftKey || event.ctrlKey || event.metaKey || (key !== "Enter" && key !== " ")) return;
    event.stopPropagation(); // or the notebook would start to edit the cell
    if (event.repeat || target === status) event.preventDefault();
    else if (key === "Enter" && target.type === "text") press(panel.querySelector("button"));
  }

  // The view is made before the panel around it. It has a size once both are on the page.
  const arrival = new ResizeObserver(() => {
    panel = el.closest(".t21");
    if (!panel) return;
    arrival.disconnect();
    panel.addEventListener("click", onClick, true);
    panel.addEventListener("keydown", onKey, true);
    panel.addEventListener("input", (event) => (dragged &&= event.target.type !== "text"), true);
    panel.addEventListener("pointerdown", (event) => (dragged ||= !!event.target.closest(".widget-slider")), true);
    // A slider is rebuilt whenever its range changes.
    new MutationObserver(() => label(panel)).observe(panel, { childList: true, subtree: true });
    label(panel);
  });
  arrival.observe(table);
  model.on("change:shown", draw);
  draw();
}

export default { initialize, render };
