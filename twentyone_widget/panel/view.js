// The browser's side of every widget. It shows what the kernel drew, and passes on each press that the
// player meant. The rules, the messages and the pictures are all made in Python: see base.py.
// Start at `render`, which anywidget calls once for each widget on the page.

const ANSWER_TIMEOUT_MS = 2000;
const DEAL_BUTTON_INDEX = 0;
const NO_SHORTCUTS = "data-lm-suppress-shortcuts";

// Attributes for screen readers, which ipywidgets cannot set from Python.
const LABELS = {
  ".t21-steps :is(.noUi-handle, .ui-slider-handle)": { "aria-label": "Step" },
  ".noUi-handle, .ui-slider-handle": { "aria-label": "Bet slider" },
  ".t21-notes": { "aria-live": "polite" },
  ".t21-log": { role: "region", "aria-label": "Game log", tabindex: "0" },
};

function addLabels(panel) {
  for (const [selector, attributes] of Object.entries(LABELS)) {
    for (const [name, value] of Object.entries(attributes)) {
      const part = panel.querySelector(selector);
      if (part && !part.hasAttribute(name)) part.setAttribute(name, value);
    }
  }
}

// In a long chart, the call that waits for the player may be out of sight. This scrolls the chart, and not the page.
function scrollToWaitingCall(panel) {
  const chart = panel.querySelector(".t21-tree:not([data-placed])");
  const waitingCall = [...(chart?.querySelectorAll(".t21-waiting") ?? [])].pop();
  if (!waitingCall) return;
  chart.dataset.placed = "";
  chart.scrollTop += waitingCall.getBoundingClientRect().bottom + 60 - chart.getBoundingClientRect().bottom;
}

// In the stepper, draw an arrow from each visible pointer to its object.
function drawArrows(picture) {
  const arrows = picture.querySelector(".t21-arrows");
  if (!arrows) return;
  const origin = arrows.getBoundingClientRect();
  const edgesOf = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return { left: left - origin.left, right: right - origin.left, top: top - origin.top, bottom: bottom - origin.top };
  };
  const pointers = picture.querySelectorAll(".t21-pointer:not(details:not([open]) *)");
  const paths = [...pointers].map((pointer) => {
    const from = edgesOf(pointer);
    const owner = edgesOf(pointer.closest("section"));
    const to = edgesOf(picture.querySelector(`[data-object="${pointer.dataset.to}"]`));
    // An arrow leaves an item of a list downwards, and leaves a variable to the right.
    const isInARow = !!pointer.closest("li");
    const x = isInARow ? (from.left + from.right) / 2 : from.right;
    const y = isInARow ? from.bottom : (from.top + from.bottom) / 2;
    const endX = to.left - 1;
    const endY = to.top + 12;
    let curve = `M${x} ${y}`;
    if (to.left > owner.right) {
      const reach = Math.min((endX - x) / 2, 40);
      const firstControlPoint = isInARow ? `${x} ${y + 24}` : `${x + reach} ${y}`;
      curve += `C${firstControlPoint} ${endX - reach} ${endY} ${endX} ${endY}`;
    } else {
      // There is no room to go straight across, so the arrow goes around, under the box that it leaves.
      const offset = 2 * (pointer.dataset.to % 3); // keeps the arrows to different objects apart
      if (!isInARow) curve += `H${owner.right + 4}`;
      curve += `V${owner.bottom + 3 + offset}H${endX - 9 - offset}V${endY}H${endX}`;
    }
    const head = "m-6 -4l6 4l-6 4";
    return `<path d="${curve}${head}" style="--hue:${pointer.dataset.to}"/>`;
  });
  arrows.innerHTML = paths.join("");
}

// Whether this key press is one that Jupyter should still get, such as Ctrl+S or Shift+Enter.
function isJupyterShortcut({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  return ctrlKey || metaKey || altKey || (shiftKey && key === "Enter");
}

function render({ model, el }) {
  el.classList.add("t21-view");
  el.innerHTML = '<div class="t21-picture"></div><div class="t21-status" role="status" tabindex="-1"></div>';
  const [picture, status] = el.children;
  const buttons = () => [...panel.querySelectorAll("button")];
  const betBox = () => panel.querySelector(".t21-bet input");
  const answerBox = () => panel.querySelector(".t21-answer input");
  const sendButtonIndex = () => buttons().indexOf(panel.querySelector(".t21-answer + button"));
  const isAGame = () => model.get("shown").turn !== undefined;
  const unfolded = new Set(); // what the user has opened in the stepper, which stays open from step to step
  let panel; // the element of the whole widget, which holds this view and the controls
  let pressed; // the index of the button whose press the kernel has not drawn yet
  let controlToFocus; // the control that gets the focus as soon as it is enabled
  let answerTimer;
  let betIsFromSlider = false; // whether the player last set the bet with the slider, and not in the box

  function draw() {
    const { words, legal, next } = model.get("shown");
    const hadFocus = picture.contains(document.activeElement);
    clearTimeout(answerTimer);
    picture.innerHTML = model.get("shown").picture;
    status.innerHTML = words;
    for (const details of picture.querySelectorAll("details")) details.open ||= unfolded.has(details.dataset.key);
    drawArrows(picture);
    // A button loses the focus when it is disabled. So the focus moves to the status line, where an
    // extra Enter does nothing, and from there to the next control if the hand is still in play.
    if (pressed !== undefined && (!legal[pressed] || pressed === sendButtonIndex())) {
      status.focus({ preventScroll: true });
      controlToFocus = next === sendButtonIndex() ? answerBox() : buttons()[next];
      focusNextControl();
    } else if (hadFocus) {
      status.focus({ preventScroll: true });
    }
    pressed = undefined;
  }

  // The kernel answers every message. If it does not, the user is told.
  function send(message) {
    clearTimeout(answerTimer);
    answerTimer = setTimeout(() => (status.textContent = model.get("shown").unanswered), ANSWER_TIMEOUT_MS);
    model.send(message);
  }

  function onAnswer() {
    clearTimeout(answerTimer);
    const { words, unanswered } = model.get("shown");
    if (status.textContent === unanswered) status.innerHTML = words;
  }

  // The message that enables a button may arrive after the one that draws the table.
  function focusNextControl() {
    if (!controlToFocus || controlToFocus.disabled) return;
    if (status.matches(":focus")) controlToFocus.focus({ preventScroll: true });
    controlToFocus = undefined;
  }

  // A press includes the turn that the player saw and the text in the boxes, because on a slow
  // connection the kernel's copies of these can be different.
  function press(button) {
    const { legal, turn } = model.get("shown");
    if (!legal[button]) return;
    pressed = button;
    copySliderToBox();
    send({ button, turn, bet: betBox()?.value, answer: answerBox()?.value });
  }

  function copySliderToBox() {
    if (betIsFromSlider && betBox()) betBox().value = panel.querySelector(".widget-readout").textContent;
  }

  function onClick(event) {
    const details = event.target.closest("summary")?.parentElement;
    // The browser opens or closes it only after this handler has run.
    if (details?.open) unfolded.delete(details.dataset.key);
    else if (details) unfolded.add(details.dataset.key);
    const button = event.target.closest("button");
    if (!button) return;
    event.stopPropagation();
    // `detail` is 2 for the second click of a double click, which a game ignores.
    if (event.detail < 2 || !isAGame()) press(buttons().indexOf(button));
  }

  function onKey(event) {
    if (isJupyterShortcut(event)) return;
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
    } else {
      // A game ignores a key that is held down. The stepper's slider handles its own arrow keys.
      const isIgnored = isAGame() ? repeat : target.closest(".widget-slider");
      if (!isIgnored) press(model.get("shown").keys[key.toLowerCase()]);
    }
  }

  // A text box stops its key events from bubbling, so this listens in the capture phase.
  function pressOnEnter(event) {
    const isEnter = event.key === "Enter" && !event.repeat && !isJupyterShortcut(event);
    if (isEnter && event.target === betBox()) press(DEAL_BUTTON_INDEX);
    if (isEnter && event.target === answerBox()) press(sendButtonIndex());
  }

  // Some versions of Jupyter see a key before the panel does. Only this attribute stops them, and
  // only on the element that has the focus.
  function keepKeyFromJupyter(event) {
    if (!panel.contains(event.target)) return;
    panel.removeAttribute(NO_SHORTCUTS); // On the panel, it would also stop Ctrl+S and the like.
    event.target.toggleAttribute(NO_SHORTCUTS, !isJupyterShortcut(event));
  }

  function addListeners() {
    const capturing = { capture: true, signal: listeners.signal };
    const isOnSlider = ({ target }) => !!target.closest(".widget-slider");
    const movesSlider = (event) => isOnSlider(event) && /^(Arrow|Page|Home|End)/.test(event.key);
    panel.tabIndex = -1; // so that keys stay here after a click on the card table
    panel.addEventListener("click", onClick, capturing);
    panel.addEventListener("keydown", onKey, { signal: listeners.signal });
    panel.addEventListener("keydown", pressOnEnter, capturing);
    panel.addEventListener("keydown", (event) => (betIsFromSlider ||= movesSlider(event)), capturing);
    panel.addEventListener("pointerdown", (event) => (betIsFromSlider ||= isOnSlider(event)), capturing);
    panel.addEventListener("input", (event) => (betIsFromSlider &&= event.target !== betBox()), capturing);
    panel.addEventListener("pointerup", copySliderToBox, capturing);
    // A slider and a menu talk to the kernel by themselves, so we send an empty message to see if it answers.
    const ping = (event) => {
      if (!isAGame() && event.target.closest(".widget-slider, select")) send({});
    };
    for (const name of ["pointerup", "keyup", "change"]) panel.addEventListener(name, ping, capturing);
    panel.addEventListener("toggle", () => drawArrows(picture), capturing);
    window.addEventListener("keydown", keepKeyFromJupyter, capturing);
    changeObserver.observe(panel, { childList: true, subtree: true, attributeFilter: ["disabled"] });
    addLabels(panel);
    scrollToWaitingCall(panel);
  }

  const listeners = new AbortController();
  const changeObserver = new MutationObserver(() => {
    addLabels(panel); // a slider is rebuilt whenever its range changes
    focusNextControl();
    scrollToWaitingCall(panel);
  });
  // The view is made before the panel around it. It has a size once both are on the page.
  const sizeObserver = new ResizeObserver(() => {
    drawArrows(picture);
    if (panel) return;
    panel = el.closest(".t21");
    if (panel) addListeners();
  });
  sizeObserver.observe(picture);
  model.on("msg:custom", onAnswer);
  model.on("change:shown", draw);
  draw();
  return () => {
    listeners.abort();
    sizeObserver.disconnect();
  };
}

export default { render };
