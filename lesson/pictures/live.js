// Shows the stop that a slider is on. See live.py.
if (!window.ngramLive) {
  window.ngramLive = true;

  const sliderOf = (picture) => {
    for (let around = picture; around; around = around.parentElement) {
      const sliders = around.querySelectorAll("[aria-valuetext]");
      const found = [...sliders].find((each) => each.getAttribute("aria-label") === picture.dataset.slider);
      if (found || around.className.includes("st-key-part-")) return found;
    }
  };

  const follow = (picture) => {
    const stop = JSON.parse(picture.dataset.stops).indexOf(sliderOf(picture)?.getAttribute("aria-valuetext"));
    if (stop < 0) return;
    for (const element of picture.querySelectorAll("[data-live]")) {
      if (element.stop === stop) continue;
      element.stop = stop;
      element.stops ??= (window.ngramStops?.[element.dataset.live] ?? element.dataset.live).split("¶").map((each) => each.split("¦"));
      for (const [kind, ...values] of element.stops) {
        if (kind === "text") element.textContent = values[stop];
        else element.setAttribute(kind, values[stop]);
      }
    }
  };

  // A redrawn picture keeps its open folds, and the button that the keyboard was on.
  const opened = new Set();
  const nameOf = (fold) => `${fold.closest("[class*='st-key-part-']")?.className} ${fold.firstChild.textContent}`;
  const folds = "[class*='st-key-part-'] .ours details, .offline details";
  let focused = null;
  document.addEventListener("toggle", ({ target }) => {
    if (target.matches(folds)) opened[target.open ? "add" : "delete"](nameOf(target));
  }, true);
  document.addEventListener("focusin", ({ target }) => (focused = target.dataset?.focus ? target : null));

  new MutationObserver((changes) => {
    const drawn = changes.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => node.querySelectorAll);
    if (!drawn.length && !changes.some(({ attributeName }) => attributeName)) return;
    document.querySelectorAll("[data-slider]").forEach(follow);
    for (const fold of document.querySelectorAll(folds)) {
      if (drawn.some((node) => node.contains(fold)) && opened.has(nameOf(fold))) fold.open = true;
    }
    if (focused && !focused.isConnected && document.activeElement === document.body) {
      document.querySelector(`[data-focus=${focused.dataset.focus}]`)?.focus({ preventScroll: true });
    }
  }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-valuetext"] });

  document.addEventListener("input", ({ target }) => {
    if (!target.dataset.labels) return;
    const label = JSON.parse(target.dataset.labels)[target.value];
    target.nextElementSibling.textContent = label;
    target.setAttribute("aria-valuetext", label);
  });
}
