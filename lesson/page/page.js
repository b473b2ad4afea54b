if (!window.ngramPage) {
  window.ngramPage = true;

  // Streamlit adds a history entry whenever the address changes, so Back would step through every move of a slider.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const samePage = new URL(url, location.href).pathname === location.pathname;
    return samePage ? history.replaceState(state, title, url) : push(state, title, url);
  };

  // A link's #part does not exist until it is drawn, and moves while the page above it fills.
  const wanted = decodeURIComponent(location.hash.slice(1));
  const following = wanted && setInterval(() => document.getElementsByClassName(`st-key-part-${wanted.replace(/[^\w-]/g, "-")}`)[0]?.scrollIntoView(), 250);
  for (const touch of ["wheel", "pointerdown", "keydown"]) {
    addEventListener(touch, () => clearInterval(following), { once: true, capture: true });
  }
  setTimeout(() => clearInterval(following), 20_000);

  // "Try this" and "Open in the widget" go to the widget, and leave a way back.
  const back = Object.assign(document.createElement("button"), { className: "way-back", textContent: "↩ Back to where I was" });
  document.addEventListener("click", ({ target }) => {
    const origin = target.closest?.("[class*='st-key-to-widget']:is(button, :has(button))");
    const widget = document.querySelector(".st-key-part-widget");
    if (!origin || !widget) return;
    const name = [...origin.classList].find((each) => each.startsWith("st-key-"));
    const top = origin.getBoundingClientRect().top;
    back.onclick = () => {
      const button = document.querySelector(`button.${name}, .${name} button`);
      back.remove();
      document.querySelector(".stMain").scrollBy(0, button.getBoundingClientRect().top - top);
      button.focus({ preventScroll: true });
    };
    widget.before(back);
    widget.scrollIntoView({ block: "start" });
    widget.setAttribute("tabindex", "-1");
    widget.focus({ preventScroll: true });
  });

  document.addEventListener("click", ({ target }) => {
    const changes = target.closest?.("[data-set]")?.dataset.set;
    if (changes) window.ngramTab.send("set", JSON.parse(changes));
  });

  // "+" types into the context's field, so that neither typed text nor a quick press is lost.
  document.addEventListener("click", ({ target }) => {
    const field = target.dataset?.add && document.querySelector("[class*='-context--of'] input");
    if (!field) return;
    const [token, gap] = [target.dataset.add, target.dataset.gap].map(decodeURIComponent);
    const longer = field.value + (field.value && !field.value.endsWith(gap) ? gap : "") + token;
    typeInto(field, longer);
    report(field);
    field.scrollLeft = field.scrollWidth;
  });

  // navigator.clipboard does not exist on a classroom's plain HTTP address, so use execCommand.
  document.addEventListener("click", ({ target }) => {
    if (!target.matches?.("button.copy-it")) return;
    getSelection().selectAllChildren(target.previousElementSibling);
    target.textContent = document.execCommand("copy") ? "Copied" : "Now press Ctrl+C";
    setTimeout(() => (target.textContent = "Copy"), 2000);
  });

  document.addEventListener("click", ({ target }) => {
    const name = target.dataset?.download;
    if (!name) return;
    const file = new Blob([JSON.parse(ngramTab.known.get(name)).csv], { type: "text/csv" });
    const download = `${name.replace(/[: ]/g, "-")}.csv`;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
  });

  // In a narrow window the menu is a drawer, which would stay over the page that was chosen.
  document.addEventListener("click", ({ target }) => {
    if (!target.closest?.("[data-testid=stSidebarNavLink]")) return;
    setTimeout(() => document.querySelector(".stSidebar[data-collapsed=false] [data-testid=stSidebarCollapseButton] button")?.click(), 100);
  });

  // That drawer's markup is a malformed list, so hide the list from screen readers.
  new MutationObserver(() => {
    for (const each of document.querySelectorAll("[data-testid=stSidebarNav] :is(ul, li):not([role])")) each.role = "none";
  }).observe(document.body, { subtree: true, childList: true });

  let height = 0;
  setInterval(() => {
    const waiting = document.querySelector(".st-key-when-near button:enabled");
    if (waiting?.getBoundingClientRect().top < 2.5 * innerHeight && pageIsIdle()) waiting.click();

    // A host that runs the snippet's script fits its frame to this.
    const now = parent !== window && document.querySelector(".stMainBlockContainer")?.scrollHeight;
    if (now && now !== height) parent.postMessage({ ngramHeight: (height = now) + 8 }, "*");
  }, 250);

  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Enter" || !target.matches?.("input")) return;
    target.closest("[class*='st-key-question']")?.querySelector("[class*='st-key-check'] button")?.click();
  });
}
