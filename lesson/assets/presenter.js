// The projector: its keys work wherever the focus is, and its type shrinks until the slide fits.
if (!window.ngramPresenter) {
  window.ngramPresenter = true;
  const KEYS = { PageDown: "forward", n: "forward", PageUp: "back", b: "back", v: "reveal" };
  addEventListener("keydown", (event) => {
    const letter = event.key?.length === 1;
    const button = document.querySelector(`.st-key-${KEYS[letter ? event.key.toLowerCase() : event.key]} button`);
    const typing = event.target.matches?.("[type=text]:not([aria-expanded=false]), [type=number], textarea");
    if (!button || (letter && typing) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (!event.repeat) button.click();
  }, true);

  const { style } = document.documentElement;
  let fitted = "";
  const fit = () => {
    const slide = document.querySelector(".st-key-slide"), main = document.querySelector(".stMain");
    if (!slide) return style.removeProperty("--type");
    const shape = () => `${innerWidth} ${innerHeight} ${slide.offsetHeight} ${location.search}`;
    if (shape() === fitted || !pageIsIdle()) return;
    let size = Math.max(16, Math.min(innerWidth / 48, innerHeight / 30));
    do {
      style.setProperty("--type", `${size}px`);
      style.setProperty("--magnify", Math.max(1, size / 17));
    } while (main.scrollHeight > main.clientHeight && (size *= 0.96) > 13);
    fitted = shape();
  };
  setInterval(fit, 50);
}
