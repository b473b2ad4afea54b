// Choose among the states that Python worked out.
window.ngramStops = STATES.stops;
const order = document.querySelector("[aria-label='Order n']");
const context = document.querySelector("select");
const state = () => STATES.orders[order.value];

const showBars = () => (document.querySelector("#bars").innerHTML = state().contexts[context.selectedIndex][1]);
function showOrder() {
  const names = state().contexts.map(([name]) => name);
  const before = context.value;
  context.replaceChildren(...names.map((name) => new Option(name, name)));
  const kept = names.findIndex((name) => before && (before.endsWith(name) || name.endsWith(before)));
  context.selectedIndex = Math.max(kept, 0);
  document.querySelector("#report").innerHTML = state().report;
  showBars();
}
order.addEventListener("input", showOrder);
context.addEventListener("input", showBars);
showOrder();
