// Saved progress, one localStorage item a question. storage.py explains the numbering.
//
// Joined with other scripts, as page.js explains. Uses saveFile from page.js, whenRedrawn from live.js,
// pageIsIdle and window.ngramControls from controls.js, and SLOTS, keepAcceptedText, dropText and
// nextPiece from texts.js.
const PREFIX = "ngram-lesson:";

// The tab's state. beginSession adds what belongs to one session.
window.ngramTab ??= {
  known: new Map(), // each stored item, by its name
  blocked: false,
  turn: Promise.resolve(), // exchanges wait on this, so that they run one at a time
};
const tab = window.ngramTab;

// Gives a number to each item that another tab has changed.
function noticeChanges() {
  if (tab.blocked) return;
  const stored = new Map();
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) stored.set(key.slice(PREFIX.length), localStorage.getItem(key));
    }
  } catch {
    block();
    return;
  }
  for (const name of new Set([...stored.keys(), ...tab.known.keys()])) {
    if (stored.get(name) === tab.known.get(name)) continue;
    tab.latest++;
    tab.changed.set(name, tab.latest);
  }
  tab.known = stored;
}

// The browser refuses to store. Items are kept in this tab's memory instead, which outlasts a
// dropped connection.
function block() {
  tab.blocked = true;
  tab.latest++;
}

function write(name, item) {
  if (item === null) tab.known.delete(name);
  else tab.known.set(name, item);
  try {
    if (item === null) localStorage.removeItem(PREFIX + name);
    else localStorage.setItem(PREFIX + name, item);
  } catch {
    if (!tab.blocked) block();
  }
}

// Edits and settings that are neither stored nor in the address. They go to sessionStorage, under
// the address that a reload will open.
function unsaved() {
  return {
    edits: { ...tab.arrival?.edits, ...tab.kept?.edits, ...window.ngramControls.unsent() },
    settings: { ...tab.arrival?.settings, ...tab.kept?.settings },
  };
}

const [opening] = performance.getEntriesByType("navigation");
const openedAt = opening.name;
const openedBy = opening.type;
// A wiki that is reloaded resets its frame to the address that it began with.
const nextAddress = () => (parent === window ? location.href : openedAt);

function placeFor(address) {
  const [withoutHash] = address.split("#");
  return `ngram-lesson-tab:${withoutHash}`;
}

function putAside() {
  try {
    sessionStorage.setItem(placeFor(nextAddress()), JSON.stringify({ format: 1, ...unsaved() }));
  } catch {} // the browser refuses to store
}

function takeBack(address) {
  try {
    const item = JSON.parse(sessionStorage.getItem(placeFor(address)));
    sessionStorage.removeItem(placeFor(address));
    const isNewLink = openedBy === "navigate" && parent === window;
    if (item?.format === 1 && !isNewLink) return item;
  } catch {} // the browser refuses to store, or the item is damaged
  return { edits: {}, settings: {} };
}

// A new session knows nothing, so all that the tab holds is its change number 1.
function beginSession(session) {
  const { edits, settings } = tab.session ? unsaved() : takeBack(openedAt);
  window.ngramControls.forgetAllBut(session);
  const hasUnsaved = Object.keys({ ...edits, ...settings }).length > 0;
  const hasChanges = tab.known.size > 0 || tab.blocked || hasUnsaved;
  tab.session = session;
  tab.changed = new Map([...tab.known.keys()].map((name) => [name, 1])); // each one's latest change
  tab.latest = hasChanges ? 1 : 0; // the number of the latest change
  tab.written = 0; // the number of the server's latest write that has been carried out
  tab.sent = null; // a summary of the latest message
  noticeChanges();
  tab.arrival = { edits, settings, has_items: tab.known.size > 0 };
}

// Each mark names the write that it waits for.
function showWhatIsSaved() {
  for (const mark of document.querySelectorAll("[data-write]")) {
    const isWritten = mark.dataset.session === tab.session && mark.dataset.write <= tab.written;
    let said = "Saving…";
    if (isWritten) said = tab.blocked ? "Not saved" : "Saved";
    if (mark.dataset.said !== said) mark.dataset.said = said;
  }
}

function downloadOnce(download) {
  if (download && download.id !== tab.downloaded) saveFile(download.name, download.text);
  tab.downloaded = download?.id;
}

async function carryOutWrites({ writes, written }) {
  for (const [name, [number, received, item]] of Object.entries(writes)) {
    if (number <= tab.written) continue;
    // The server made this write before it heard of another tab's change, which therefore stands.
    if (received < (tab.changed.get(name) ?? 0)) continue;
    write(name, item);
    const slot = SLOTS.find((each) => name === `text:${each}`);
    if (slot && item === null) await dropText(slot);
  }
  tab.written = Math.max(tab.written, written);
}

// The changes after the one that the server has `received`, as storage.py's Changes.
function changesSince(received) {
  const unreported = [...tab.changed].filter(([_name, number]) => number > received);
  const items = unreported.map(([name, number]) => [name, [number, tab.known.get(name) ?? null]]);
  return {
    session: tab.session,
    latest: tab.latest,
    items: Object.fromEntries(items),
    blocked: tab.blocked,
    arrival: tab.arrival,
  };
}

async function sendWhatTheServerLacks({ text, received }) {
  const message = { piece: await nextPiece(text) };
  if (tab.latest > received) message.changes = changesSince(received);
  const { changes, piece } = message;
  document.documentElement.toggleAttribute("data-restoring", Boolean(changes) && !received);
  tab.waiting = Boolean(changes || piece);
  const summary = `${changes?.latest} ${piece?.id} ${piece?.offset}`;
  if (tab.waiting && summary !== tab.sent) tab.send("message", message);
  tab.sent = summary;
}

async function exchange() {
  const { data } = tab;
  if (tab.session !== data.session) beginSession(data.session);
  downloadOnce(data.download);
  await keepAcceptedText(data);
  noticeChanges();
  await carryOutWrites(data);
  // The server hands back whatever part of the arrival is still neither stored nor in the address.
  tab.kept = data.kept;
  if (data.received) tab.arrival = null;
  showWhatIsSaved();
  await sendWhatTheServerLacks(data);
}

function startExchanging() {
  tab.exchange = () => {
    tab.turn = tab.turn.then(exchange).catch(console.error);
  };
  whenRedrawn(showWhatIsSaved);
  addEventListener("storage", tab.exchange);
  document.addEventListener("visibilitychange", tab.exchange);
  // A phone may discard a hidden page without further notice.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) putAside();
    else takeBack(nextAddress());
  });
  // A reload opens the address that the page had when it began, but the server may still change it.
  addEventListener("beforeunload", putAside);
  addEventListener("pagehide", putAside);
  // A message can be lost with the connection, so it is sent until the server confirms it.
  setInterval(() => {
    if (!tab.waiting || !pageIsIdle()) return;
    tab.sent = null;
    tab.exchange();
  }, 3000);
}

// Streamlit calls this whenever the server sends new data.
export default function ({ data, setTriggerValue }) {
  if (!tab.exchange) startExchanging();
  tab.data = data;
  tab.send = setTriggerValue;
  tab.exchange();
}
