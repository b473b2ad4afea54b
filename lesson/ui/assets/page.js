if (!window.ngramPage) {
  window.ngramPage = true;

  // A moved slider is not a place to go back to.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const samePage = new URL(url, location.href).pathname === location.pathname;
    return samePage ? history.replaceState(state, title, url) : push(state, title, url);
  };

  // A link's #part does not exist until it is drawn, and moves while the page above it fills.
  const wanted = location.hash.slice(1);
  const following = wanted && setInterval(() => document.getElementById(wanted)?.scrollIntoView(), 250);
  for (const touch of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(touch, () => clearInterval(following), { once: true, capture: true });
  }
  setTimeout(() => clearInterval(following), 20_000);

  document.addEventListener("click", ({ target }) => {
    if (!target.closest?.("[class*='st-key-to-widget'] button")) return;
    const widget = document.querySelector(".st-key-part-widget");
    widget?.scrollIntoView({ block: "start" });
    widget?.setAttribute("tabindex", "-1");
    widget?.focus({ preventScroll: true });
  });

  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Enter" || !target.matches?.("input")) return;
    target.closest("[class*='st-key-question']")?.querySelector("[class*='st-key-check'] button")?.click();
  });

  // A presenter's clicker sends these keys.
  document.addEventListener("keydown", (event) => {
    const name = { PageDown: "forward", PageUp: "back" }[event.key];
    const button = name && document.querySelector(`.st-key-${name} button`);
    if (!button) return;
    event.preventDefault();
    button.click();
  });
}
