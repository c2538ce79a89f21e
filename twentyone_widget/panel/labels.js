// ipywidgets cannot set ARIA attributes from Python, so this adds them in the page.
// Jupyter provides `element`. The panel plays the same wherever this does not run.
const LABELS = {
  ".noUi-handle": { "aria-label": "Bet slider" },
  ".t21-status": { role: "status" },
  ".t21-log": { role: "region", "aria-label": "Game log", tabindex: "0" },
};

function label(panel) {
  for (const [selector, attributes] of Object.entries(LABELS)) {
    for (const [name, value] of Object.entries(attributes)) {
      panel.querySelector(selector)?.setAttribute(name, value);
    }
  }
}

// This runs before the panel is put together. `element` is hidden but has a size, so the
// observer fires once it is on the page.
new ResizeObserver(() => {
  const panel = element.closest(".t21");
  if (panel) {
    label(panel);
    // A slider is rebuilt whenever its range changes.
    const controls = panel.querySelector(".t21-controls");
    new MutationObserver(() => label(panel)).observe(controls, { childList: true, subtree: true });
  }
}).observe(element);
