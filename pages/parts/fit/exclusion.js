// A click on a point of a Plotly chart adds its row to the excluded ones, or takes it off.
// The list here leads until the server has taken the last change, so that quick clicks all count.

const REACH = { mouse: 10, pen: 14, touch: 22 }; // pixels within which a click takes a point
const SLIP = 5; // pixels that a click may travel

function rowAt(container, event) {
  const chart = container.querySelector(".js-plotly-plot");
  const box = chart?.querySelector(".nsewdrag")?.getBoundingClientRect();
  if (!box || !chart.calcdata || event.target.closest(".modebar, .legend, button")) return null;
  const { xaxis, yaxis } = chart._fullLayout;
  let [row, least] = [null, REACH[event.pointerType] ?? REACH.mouse];
  for (const points of chart.calcdata) {
    const { customdata, visible } = points[0].trace;
    if (!customdata || visible !== true) continue;
    points.forEach(({ x, y }, index) => {
      const distance = Math.hypot(box.left + xaxis.c2p(x) - event.clientX, box.top + yaxis.c2p(y) - event.clientY);
      if (distance < least) [row, least] = [Number(customdata[index]), distance];
    });
  }
  return row;
}

function listen(root, selector) {
  const state = { excluded: new Set(), awaited: null, send: null };
  const stop = new AbortController();
  let press = null;

  function down(event) {
    const container = event.button === 0 && event.target.closest?.(selector);
    const row = container ? rowAt(container, event) : null;
    press = row === null ? null : { row, x: event.clientX, y: event.clientY };
  }

  function up(event) {
    if (!press || Math.hypot(event.clientX - press.x, event.clientY - press.y) > SLIP) return;
    if (!state.excluded.delete(press.row)) state.excluded.add(press.row);
    [press, state.awaited] = [null, Math.random()];
    state.send("action", { id: state.awaited, value: [...state.excluded] });
  }

  // On the document, since the chart may be drawn later than this, or again.
  document.addEventListener("pointerdown", down, { capture: true, signal: stop.signal });
  document.addEventListener("pointerup", up, { capture: true, signal: stop.signal });
  state.remove = () => {
    stop.abort();
    delete root.exclusion;
  };
  return state;
}

// Runs again with each new `data`; what it returns runs when the listener leaves the page.
export default function ({ parentElement, data, setStateValue }) {
  const state = (parentElement.exclusion ??= listen(parentElement, `.st-key-${data.container}`));
  state.send = setStateValue;
  if (data.taken === state.awaited) state.awaited = null;
  if (state.awaited === null) state.excluded = new Set(data.excluded);
  return state.remove;
}
