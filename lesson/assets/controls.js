// A control that must show another value is replaced (see controls.py). This hides the seam.
const pageIsIdle = () => {
  const { testScriptState, testConnectionState } = document.querySelector(".stApp").dataset;
  return testScriptState === "notRunning" && testConnectionState === "CONNECTED";
};

const typeInto = (field, text, wait) => {
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
  setTimeout(() => field.dispatchEvent(new FocusEvent("focusout", { bubbles: true })), wait);
};

if (!window.ngramControls) {
  window.ngramControls = true;
  const identify = (field) => {
    const box = field.closest?.("[class*='--of-']");
    const [, name, visit] = box?.className.match(/(st-key-\S+)--of-(\w+)/) ?? [];
    return name && { field, name, visit };
  };
  const successor = ({ name }) => document.querySelector(`[class*='${name}--of-'] :is(input, textarea)`);

  let focused = null;
  const typed = new Map();
  document.addEventListener("focusin", ({ target }) => (focused = identify(target)));
  document.addEventListener("pointerdown", ({ target }) => identify(target) || (focused = null));
  document.addEventListener("input", ({ target, isTrusted }) => {
    const control = isTrusted && target.matches("[type=text]:not([role]), textarea") && identify(target);
    if (control) typed.set(control.name, { ...control, text: target.value });
  });

  // Edits may have been lost with the connection, and Streamlit does not always send them again.
  let behind = false;
  new MutationObserver(() => (behind = true)).observe(document.querySelector(".stApp"), {
    attributeFilter: ["data-test-connection-state"],
  });

  setInterval(() => {
    const catchUp = behind && document.querySelector("[data-test-connection-state=CONNECTED] .st-key-catch-up button:enabled");
    if (catchUp) {
      behind = false;
      return catchUp.click();
    }
    if (focused && !focused.field.isConnected && document.activeElement === document.body) {
      successor(focused)?.focus({ preventScroll: true });
    }
    if (!typed.size || !pageIsIdle() || window.ngramTab.waiting) return;
    // What was typed while the server was out of reach is typed again into the next visit's field.
    for (const control of [...typed.values()].filter(({ field }) => !field.isConnected)) {
      const field = successor(control);
      const lost = field && identify(field).visit !== control.visit && field.value !== control.text;
      if (lost && !field.disabled) typeInto(field, control.text, 50);
      typed.delete(control.name);
    }
  }, 100);

  // A field reports its text when it is left, and a phone may sleep before that.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && focused) focused.field.dispatchEvent(new FocusEvent("focusout", { bubbles: true }));
  });
}
