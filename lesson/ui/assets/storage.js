// One item a question, so that two tabs never overwrite each other's answers.
const PREFIX = "ngram-lesson:";

export default function ({ data, setTriggerValue }) {
  const tab = (window.ngramStorage ??= { visit: null, written: new Map() });
  const stored = { items: {}, blocked: false };
  const newVisit = tab.visit !== data.visit; // also after the server has restarted
  if (newVisit) tab.written.clear();
  try {
    for (const [name, item] of Object.entries(data.changes)) {
      if (tab.written.get(name) === item) continue;
      if (item === null) localStorage.removeItem(PREFIX + name);
      else localStorage.setItem(PREFIX + name, item);
      tab.written.set(name, item);
    }
    for (const key of newVisit ? Object.keys(localStorage) : []) {
      if (key.startsWith(PREFIX)) stored.items[key.slice(PREFIX.length)] = localStorage.getItem(key);
    }
  } catch {
    stored.blocked = true;
  }
  const news = stored.blocked ? newVisit || !tab.blocked : Object.keys(stored.items).length;
  Object.assign(tab, { visit: data.visit, blocked: stored.blocked });
  if (news) setTriggerValue("stored", stored);
}
