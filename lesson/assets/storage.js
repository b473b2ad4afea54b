// Saved progress, one localStorage item a question. saved.py explains the numbering.
const PREFIX = "ngram-lesson:";
const tab = (window.ngramTab ??= { known: new Map(), blocked: false, turn: Promise.resolve() });

function noticeChanges() {
  if (tab.blocked) return;
  const stored = new Map();
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) stored.set(key.slice(PREFIX.length), localStorage.getItem(key));
    }
  } catch {
    return block();
  }
  for (const name of new Set([...stored.keys(), ...tab.known.keys()])) {
    if (stored.get(name) !== tab.known.get(name)) tab.changed.set(name, ++tab.clock);
  }
  tab.known = stored;
}

// From here on this tab's memory stands in, so that a dropped connection still loses nothing.
function block() {
  tab.blocked = true;
  tab.clock++;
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

async function exchange() {
  const { data } = tab;
  if (tab.visit !== data.visit) {
    const changed = new Map([...tab.known.keys()].map((name) => [name, 1]));
    const clock = Number(changed.size > 0 || tab.blocked);
    Object.assign(tab, { visit: data.visit, clock, changed, written: 0, sent: null });
  }
  await keepAcceptedText(data);
  noticeChanges();
  const writes = Object.entries(data.writes).filter(([, [serial]]) => serial > tab.written);
  for (const [name, [serial, heard, item]] of writes) {
    tab.written = Math.max(tab.written, serial);
    if (heard < (tab.changed.get(name) ?? 0)) continue;
    write(name, item);
    if (name === OWN && item === null) await dropText();
  }

  const message = { piece: await nextPiece(data.text) };
  if (tab.clock > data.heard) {
    const news = [...tab.changed].filter(([, when]) => when > data.heard);
    const items = Object.fromEntries(news.map(([name, when]) => [name, [when, tab.known.get(name) ?? null]]));
    message.news = { visit: data.visit, clock: tab.clock, items, blocked: tab.blocked };
  }
  document.documentElement.toggleAttribute("data-restoring", Boolean(message.news) && !data.heard);
  tab.waiting = Boolean(message.news || message.piece);
  const summary = `${message.news?.clock} ${message.piece?.id} ${message.piece?.offset}`;
  if (tab.waiting && summary !== tab.sent) tab.send("message", message);
  tab.sent = summary;
}

export default function ({ data, setTriggerValue }) {
  if (!tab.exchange) {
    tab.exchange = () => (tab.turn = tab.turn.then(exchange).catch(console.error));
    addEventListener("storage", tab.exchange);
    document.addEventListener("visibilitychange", tab.exchange);
    // A message can be lost with the connection, so it is sent until the server confirms it.
    setInterval(() => {
      if (!tab.waiting || !pageIsIdle()) return;
      tab.sent = null;
      tab.exchange();
    }, 3000);
  }
  Object.assign(tab, { data, send: setTriggerValue }).exchange();
}
