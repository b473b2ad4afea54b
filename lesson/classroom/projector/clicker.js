// The projector's keys and buttons. Streamlit merges messages, so each one lists every press so far.
const KEYS = { PageDown: "forward", n: "forward", PageUp: "back", b: "back", v: "reveal" };

function press(event, move) {
  const button = document.querySelector(`.st-key-${move} button`);
  if (!button) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  // While the connection is known to be down, presses would pile up and then give answers away.
  if (event.repeat || button.disabled) return;
  const { stay, moves, send } = window.ngramClicker;
  moves.push(move);
  send("pressed", { stay, moves: [...moves] });
}

export default function ({ data: { stay }, setStateValue }) {
  const before = window.ngramClicker;
  window.ngramClicker = { stay, moves: before?.stay === stay ? before.moves : [], send: setStateValue };
  if (before) return;
  addEventListener("keydown", (event) => {
    const letter = event.key?.length === 1;
    const typing = event.target.matches?.("[type=text]:not([aria-expanded=false]), [type=number], textarea");
    if ((letter && typing) || event.ctrlKey || event.metaKey || event.altKey) return;
    press(event, KEYS[letter ? event.key.toLowerCase() : event.key]);
  }, true);
  addEventListener("click", (event) => {
    press(event, Object.values(KEYS).find((move) => event.target.closest?.(`.st-key-${move} button`)));
  }, true);
}
