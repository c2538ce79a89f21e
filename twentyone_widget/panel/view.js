// The browser's side of a panel. It shows what the kernel drew, and passes on each press that the
// player meant. The rules, the words and the drawing are all in Python.

const PATIENCE_MS = 2000;
const NO_SHORTCUTS = "data-lm-suppress-shortcuts";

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

// In a long chart, the call that asks may be out of sight. This scrolls the chart, and not the page.
function showWhoAsks(panel) {
  const chart = panel.querySelector(".t21-chart ul:not([data-placed])");
  const asker = [...(chart?.querySelectorAll(".t21-waiting") ?? [])].pop();
  if (!asker) return;
  chart.dataset.placed = "";
  chart.scrollTop = asker.offsetTop + 2 * asker.offsetHeight - chart.clientHeight;
}

// Such as Ctrl+S and Shift+Enter, which are still Jupyter's.
function isChord({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return ctrlKey || metaKey || altKey || (shiftKey && key === "Enter");
}

function render({ model, el }) {
  el.innerHTML = '<div class="t21-table"></div><div class="t21-status" role="status" tabindex="-1"></div>';
  const [table, status] = el.children;
  const buttons = () => [...panel.querySelectorAll("button")];
  const betBox = () => panel.querySelector(".widget-text:not(.t21-answer) input");
  const answerBox = () => panel.querySelector(".t21-answer input");
  const sendButton = () => buttons().indexOf(panel.querySelector(".t21-answer + button"));
  let panel, pressed, nextButton, patience;
  let sliderIsBet = false;

  function draw() {
    const { felt, words, legal, next } = model.get("shown");
    clearTimeout(patience);
    table.innerHTML = felt;
    status.innerHTML = words;
    // A disabled button drops the focus. On the result, another Enter does nothing.
    if (pressed !== undefined && !legal[pressed]) {
      status.focus({ preventScroll: true });
      nextButton = next === sendButton() ? answerBox() : buttons()[next];
      passFocusOn();
    }
    pressed = undefined;
  }

  // A button is enabled by a message of its own, which may come after the table's.
  function passFocusOn() {
    if (!nextButton || nextButton.disabled) return;
    if (status.matches(":focus")) nextButton.focus({ preventScroll: true });
    nextButton = undefined;
  }

  // A press says which table the player saw and what the bet read, as both can lag on a slow line.
  function press(button) {
    const { legal, turn, unanswered } = model.get("shown");
    if (!legal[button]) return;
    pressed = button;
    clearTimeout(patience);
    patience = setTimeout(() => (status.textContent = unanswered), PATIENCE_MS);
    copySliderToBox();
    model.send({ button, turn, bet: betBox()?.value, answer: answerBox()?.value });
  }

  function copySliderToBox() {
    if (sliderIsBet) betBox().value = panel.querySelector(".widget-readout").textContent;
  }

  function onClick(event) {
    const button = event.target.closest("button");
    if (!button) return;
    event.stopPropagation();
    if (event.detail < 2) press(buttons().indexOf(button)); // a double click's second counts 2
  }

  function onKey(event) {
    if (isChord(event)) return;
    event.stopPropagation();
    const { key, target, repeat } = event;
    const box = betBox();
    if (target === answerBox()) return;
    if (key === "Enter" || key === " ") {
      if (repeat || target === status) event.preventDefault();
    } else if (target !== box && /^\d$/.test(key)) {
      box?.focus();
      box?.select(); // so that the digit starts a new bet
    } else if (target !== box && !repeat) {
      press(model.get("shown").answers[key.toLowerCase()]);
    }
  }

  // A box lets no key bubble up, so this one is heard on its way down.
  function pressOnEnter(event) {
    const isEnter = event.key === "Enter" && !event.repeat && !isChord(event);
    if (isEnter && event.target === betBox()) press(0);
    if (isEnter && event.target === answerBox()) press(sendButton());
  }

  // Some versions of Jupyter see a key before the panel does. Only this attribute stops them, and
  // only on the element that has the focus.
  function keepKey(event) {
    if (!panel.contains(event.target)) return;
    panel.removeAttribute(NO_SHORTCUTS); // which would also stop a chord in any part of it
    event.target.toggleAttribute(NO_SHORTCUTS, !isChord(event));
  }

  function listen() {
    const early = { capture: true, signal: leaving.signal };
    const isOnSlider = ({ target }) => !!target.closest(".widget-slider");
    const movesSlider = (event) => isOnSlider(event) && /^(Arrow|Page|Home|End)/.test(event.key);
    panel.tabIndex = -1; // so that keys stay here after a click on the felt
    panel.addEventListener("click", onClick, early);
    panel.addEventListener("keydown", onKey, { signal: leaving.signal });
    panel.addEventListener("keydown", pressOnEnter, early);
    panel.addEventListener("keydown", (event) => (sliderIsBet ||= movesSlider(event)), early);
    panel.addEventListener("pointerdown", (event) => (sliderIsBet ||= isOnSlider(event)), early);
    panel.addEventListener("input", (event) => (sliderIsBet &&= event.target !== betBox()), early);
    panel.addEventListener("pointerup", copySliderToBox, early);
    window.addEventListener("keydown", keepKey, early);
    changes.observe(panel, { childList: true, subtree: true, attributeFilter: ["disabled"] });
    label(panel);
    showWhoAsks(panel);
  }

  const leaving = new AbortController();
  const changes = new MutationObserver(() => {
    label(panel); // a slider is rebuilt whenever its range changes
    passFocusOn();
    showWhoAsks(panel);
  });
  // The view is made before the panel around it. It has a size once both are on the page.
  const arrival = new ResizeObserver(() => {
    panel = el.closest(".t21");
    if (!panel) return;
    arrival.disconnect();
    listen();
  });
  arrival.observe(table);
  model.on("change:shown", draw);
  draw();
  return () => leaving.abort();
}

export default { render };
