// The browser's side of every widget. It shows what the kernel drew, and passes on each press that the
// player meant. The rules, the words and the drawing are all in Python.

const PATIENCE_MS = 2000;
const NO_SHORTCUTS = "data-lm-suppress-shortcuts";

// ipywidgets cannot set these from Python.
const LABELS = {
  ".t21-steps :is(.noUi-handle, .ui-slider-handle)": { "aria-label": "Step" },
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
  const chart = panel.querySelector(".t21-tree:not([data-placed])");
  const asker = [...(chart?.querySelectorAll(".t21-waiting") ?? [])].pop();
  if (!asker) return;
  chart.dataset.placed = "";
  chart.scrollTop += asker.getBoundingClientRect().bottom + 60 - chart.getBoundingClientRect().bottom;
}

// In the stepper, an arrow goes from each pointer that is in sight to its object.
function drawArrows(picture) {
  const arrows = picture.querySelector(".t21-arrows");
  if (!arrows) return;
  const origin = arrows.getBoundingClientRect();
  const pointers = picture.querySelectorAll(".t21-pointer:not(details:not([open]) *)");
  const paths = [...pointers].map((pointer) => {
    const object = picture.querySelector(`[data-object="${pointer.dataset.to}"]`);
    const [from, owner, to] = [pointer, pointer.closest("section"), object].map((each) => {
      const { left, right, top, bottom } = each.getBoundingClientRect();
      const [x, y] = [origin.left, origin.top];
      return { left: left - x, right: right - x, top: top - y, bottom: bottom - y };
    });
    const isInARow = !!pointer.closest("li");
    const [x, y] = isInARow ? [(from.left + from.right) / 2, from.bottom] : [from.right, (from.top + from.bottom) / 2];
    const [endX, endY] = [to.left - 1, to.top + 12];
    let curve = `M${x} ${y}`;
    if (to.left > owner.right) {
      const reach = Math.min((endX - x) / 2, 40);
      curve += `C${isInARow ? `${x} ${y + 24}` : `${x + reach} ${y}`} ${endX - reach} ${endY} ${endX} ${endY}`;
    } else {
      // There is no room to go straight across, so it goes round, under the box that it leaves.
      const offset = 2 * (pointer.dataset.to % 3);
      curve += `${isInARow ? "" : `H${owner.right + 4}`}V${owner.bottom + 3 + offset}H${endX - 9 - offset}V${endY}H${endX}`;
    }
    const head = "m-6 -4l6 4l-6 4";
    return `<path d="${curve}${head}" style="--hue:${pointer.dataset.to}"/>`;
  });
  arrows.innerHTML = paths.join("");
}

// Such as Ctrl+S and Shift+Enter, which are still Jupyter's.
function isChord({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return ctrlKey || metaKey || altKey || (shiftKey && key === "Enter");
}

function render({ model, el }) {
  el.classList.add("t21-view");
  el.innerHTML = '<div class="t21-picture"></div><div class="t21-status" role="status" tabindex="-1"></div>';
  const [picture, status] = el.children;
  const buttons = () => [...panel.querySelectorAll("button")];
  const betBox = () => panel.querySelector(".t21-bet input");
  const answerBox = () => panel.querySelector(".t21-answer input");
  const sendButton = () => buttons().indexOf(panel.querySelector(".t21-answer + button"));
  const isAGame = () => model.get("shown").turn !== undefined;
  const unfolded = new Set(); // what the user has opened stays open from step to step
  let panel, pressed, nextButton, patience;
  let sliderIsBet = false;

  function draw() {
    const { words, legal, next } = model.get("shown");
    const hadFocus = picture.contains(document.activeElement);
    clearTimeout(patience);
    picture.innerHTML = model.get("shown").picture;
    status.innerHTML = words;
    for (const each of picture.querySelectorAll("details")) each.open ||= unfolded.has(each.dataset.key);
    drawArrows(picture);
    // A disabled button drops the focus. On the result, another Enter does nothing.
    if (pressed !== undefined && (!legal[pressed] || pressed === sendButton())) {
      status.focus({ preventScroll: true });
      nextButton = next === sendButton() ? answerBox() : buttons()[next];
      passFocusOn();
    } else if (hadFocus) {
      status.focus({ preventScroll: true });
    }
    pressed = undefined;
  }

  // The kernel answers every message. If it does not, the user is told.
  function send(message) {
    clearTimeout(patience);
    patience = setTimeout(() => (status.textContent = model.get("shown").unanswered), PATIENCE_MS);
    model.send(message);
  }

  function onAnswer() {
    clearTimeout(patience);
    const { words, unanswered } = model.get("shown");
    if (status.textContent === unanswered) status.innerHTML = words;
  }

  // A button is enabled by a message of its own, which may come after the table's.
  function passFocusOn() {
    if (!nextButton || nextButton.disabled) return;
    if (status.matches(":focus")) nextButton.focus({ preventScroll: true });
    nextButton = undefined;
  }

  // A press says which table the player saw and what the bet read, as both can lag on a slow line.
  function press(button) {
    const { legal, turn } = model.get("shown");
    if (!legal[button]) return;
    pressed = button;
    copySliderToBox();
    send({ button, turn, bet: betBox()?.value, answer: answerBox()?.value });
  }

  function copySliderToBox() {
    if (sliderIsBet && betBox()) betBox().value = panel.querySelector(".widget-readout").textContent;
  }

  function onClick(event) {
    const folded = event.target.closest("summary")?.parentElement;
    if (folded) unfolded[folded.open ? "delete" : "add"](folded.dataset.key);
    const button = event.target.closest("button");
    if (!button) return;
    event.stopPropagation();
    // The second click of a double click counts 2. In a game, it is no move.
    if (event.detail < 2 || !isAGame()) press(buttons().indexOf(button));
  }

  function onKey(event) {
    if (isChord(event)) return;
    event.stopPropagation();
    const { key, target, repeat } = event;
    const box = betBox();
    if (target.matches("input[type=text], select")) return;
    if (key === "Enter" || key === " ") {
      if ((repeat && isAGame()) || target === status) event.preventDefault();
    } else if (key.length === 1 && answerBox() && !answerBox().disabled) {
      answerBox().focus(); // so that the key starts an answer
    } else if (/^\d$/.test(key)) {
      box?.focus();
      box?.select(); // so that the digit starts a new bet
    } else if (isAGame() ? !repeat : !target.closest(".widget-slider")) {
      press(model.get("shown").keys[key.toLowerCase()]);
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
    // A slider and a menu talk to the kernel by themselves, so ask it whether it is there.
    const ping = (event) => !isAGame() && event.target.closest(".widget-slider, select") && send({});
    for (const name of ["pointerup", "keyup", "change"]) panel.addEventListener(name, ping, early);
    panel.addEventListener("toggle", () => drawArrows(picture), early);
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
    drawArrows(picture);
    if (panel) return;
    panel = el.closest(".t21");
    if (panel) listen();
  });
  arrival.observe(picture);
  model.on("msg:custom", onAnswer);
  model.on("change:shown", draw);
  draw();
  return () => {
    leaving.abort();
    arrival.disconnect();
  };
}

export default { render };
