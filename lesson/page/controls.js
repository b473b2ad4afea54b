// Keeps each edit of a control until the server has received it and the browser has stored the
// result. A control that must show another value is replaced (see controls.py), and a reload or a
// new session replaces them all.
//
// A control's container has a class that begins st-key-NAME--of-SESSION. The whole class is its
// key, which changes when it is replaced. Its name does not.
// Joined with other scripts, as page.js explains. It uses none of their names.

// storage.js gives each mark its `data-said`.
const WRITE_ON_ITS_WAY = ".saved-mark:is(:not([data-said]), [data-said='Saving…'])";

function pageIsIdle() {
  const { testScriptState, testConnectionState } = document.querySelector(".stApp").dataset;
  return testScriptState === "notRunning" && testConnectionState === "CONNECTED";
}

// React ignores a value that is simply assigned, so this calls the browser's own setter.
function typeInto(field, text) {
  const { set } = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value");
  set.call(field, text);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

// A field reports its text only when it is left.
function report(field) {
  setTimeout(() => field.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
}

// The control that an element is in, if any.
function controlAround(element) {
  const box = element?.closest?.("[class*='--of-']");
  const match = box?.className.match(/st-key-(\S+)--of-(\w+)\S*/);
  if (!match) return undefined;
  const [key, name, session] = match;
  return { key, name, session, box, field: box.querySelector("input, textarea") };
}

function allControls() {
  return [...document.querySelectorAll("[class*='--of-']")].map(controlAround);
}

function controlNamed(name) {
  return controlAround(document.querySelector(`[class*='st-key-${name}--of-']`));
}

function isText(field) {
  return field?.matches("[type=text]:not([role]), [type=number], textarea");
}

// What a control that is not a text field shows, or undefined if that cannot be told.
function shownValue({ box, field }) {
  const choices = [...box.querySelectorAll("[type=radio], [role=radio]")];
  if (choices.length) {
    return choices.findIndex((each) => each.checked || each.ariaChecked === "true");
  }
  if (!field) return undefined;
  // The field of an open list, or of one with several choices, holds only what is searched for.
  if (field.ariaExpanded === "true" || box.querySelector(".stMultiSelect")) return undefined;
  if (field.type === "checkbox") return field.checked;
  return field.getAttribute("aria-valuetext") ?? field.value;
}

if (!window.ngramControls) {
  const app = document.querySelector(".stApp");
  const edits = new Map(); // by the control's name, oldest first
  const lastShown = new Map(); // by the control's key
  let focused = null; // the control that has the keyboard
  let presses = 0; // of buttons, links and options; an edit notes how many came before it

  const record = (control, value, typing = false) => {
    edits.delete(control.name);
    edits.set(control.name, { ...control, value, typing, presses });
  };

  const noticeTyping = ({ target }) => {
    if (!isText(target)) return;
    const control = controlAround(target);
    if (control) record(control, target.value, target === document.activeElement);
  };

  // The other controls fire no common event. The server never changes their value in place, so any
  // change is the user's.
  const noticeEdits = () => {
    for (const control of allControls()) {
      if (isText(control.field)) continue;
      const value = shownValue(control);
      if (value === undefined) continue;
      const before = lastShown.get(control.key) ?? value;
      if (value !== before) record(control, value);
      lastShown.set(control.key, value);
    }
  };

  const stopTyping = ({ target }) => {
    const edit = edits.get(controlAround(target)?.name);
    // A field that is being removed loses the focus too, so wait and see whether it stays.
    queueMicrotask(() => {
      if (edit && target.isConnected) edit.typing = false;
    });
  };

  const focusTheReplacement = () => {
    const wasReplaced = focused && !focused.field?.isConnected;
    if (wasReplaced && document.activeElement === document.body) {
      controlNamed(focused.name)?.field?.focus({ preventScroll: true });
    }
  };

  // Text that was typed after the press that replaced its field goes on in the new field.
  const carryOver = (edit) => {
    const next = controlNamed(edit.name);
    if (!next?.field || next.key === edit.key) return;
    const isSameSession = next.session === edit.session;
    if (isSameSession) edits.delete(edit.name);
    const cameAfterThePress = isSameSession && edit.presses === presses;
    if (!edit.typing && !cameAfterThePress) return;

    const { field } = next;
    if (!isText(field) || field.disabled || field.value === edit.value) return;
    typeInto(field, edit.value);
    if (!edit.typing) {
      report(field);
    } else if (field.selectionStart) {
      // The caret keeps its place. A number's field has none that a script may move.
      const caret = edit.field.selectionEnd;
      field.selectionEnd = caret;
      field.selectionStart = caret;
    }
  };

  // The edits that this session's controls have reported, or are about to.
  const finishedEdits = () => {
    const sessions = new Set(allControls().map(({ session }) => session));
    if (sessions.size !== 1) return [];
    return [...edits.values()].filter((edit) => !edit.typing && sessions.has(edit.session));
  };

  // The server has received an edit once a run of its own session, which began after it, has ended.
  const noticeRun = () => {
    if (app.dataset.testScriptState !== "running") return;
    for (const edit of finishedEdits()) edit.sent = true;
  };

  // What the server makes of an edit comes back in a later run, so wait for that too.
  const forgetSavedEdits = () => {
    if (!pageIsIdle() || document.querySelector(WRITE_ON_ITS_WAY)) return;
    for (const edit of finishedEdits()) {
      if (edit.sent) edits.delete(edit.name);
    }
  };

  document.addEventListener("input", noticeTyping);
  document.addEventListener("focusout", stopTyping);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) stopTyping(event);
  });
  document.addEventListener("focusin", ({ target }) => {
    focused = controlAround(target);
  });
  document.addEventListener("pointerdown", ({ target }) => {
    if (!controlAround(target)) focused = null;
  });

  const countClick = ({ target }) => {
    if (target.closest?.("button, a, [role=option]")) presses++;
  };
  const countChoiceByKeyboard = ({ key, target }) => {
    if (key === "Enter" && target.role === "combobox") presses++;
  };
  document.addEventListener("click", countClick, { capture: true });
  document.addEventListener("keydown", countChoiceByKeyboard, { capture: true });

  noticeEdits();
  new MutationObserver(() => {
    focusTheReplacement();
    noticeEdits();
    for (const edit of [...edits.values()]) carryOver(edit);
  }).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["aria-checked", "aria-expanded", "aria-valuetext", "data-selected"],
  });

  new MutationObserver(noticeRun).observe(app, { attributeFilter: ["data-test-script-state"] });
  new MutationObserver(forgetSavedEdits).observe(app, {
    subtree: true,
    attributeFilter: ["data-test-script-state", "data-said"],
  });

  // What was sent before a cut may not have arrived.
  new MutationObserver(() => {
    for (const edit of edits.values()) edit.sent = false;
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });

  // A phone may sleep before its field is left.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden && isText(focused?.field)) report(focused.field);
  });

  window.ngramControls = {
    pageIsIdle,
    unsent() {
      noticeEdits();
      return Object.fromEntries([...edits.values()].map(({ name, value }) => [name, value]));
    },
    forgetAllBut(session) {
      for (const edit of [...edits.values()]) {
        if (edit.session !== session && !edit.typing) edits.delete(edit.name);
      }
    },
  };
}
