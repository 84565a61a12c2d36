// Lets the start of the descent be dragged over the contours. The server runs it from there.

const REACH = 26; // pixels

export default function ({ data, setStateValue }) {
  const stop = new AbortController();
  const ghost = Object.assign(document.createElement("div"), { className: "start-ghost" });
  let drag = null;

  // The chart is rebuilt with each answer, so it is looked up each time and heard from the document.
  function grab({ clientX, clientY, target }) {
    const chart = target.closest?.(`.st-key-${data.chart} .js-plotly-plot`);
    const box = chart?.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!box) return null;
    const { xaxis, yaxis } = chart._fullLayout;
    const [left, top] = [box.left + xaxis.d2p(data.point[0]), box.top + yaxis.d2p(data.point[1])];
    return Math.hypot(clientX - left, clientY - top) < REACH ? { box, xaxis, yaxis } : null;
  }

  const within = ({ clientX, clientY }, { left, right, top, bottom }) =>
    [Math.min(Math.max(clientX, left), right), Math.min(Math.max(clientY, top), bottom)];

  const handlers = {
    touchstart: (event) => grab(event.touches[0]) && event.preventDefault(),
    pointerdown(event) {
      drag = grab(event);
      if (drag) event.preventDefault();
    },
    pointermove(event) {
      if (!drag) {
        if (event.target.matches?.(`.st-key-${data.chart} .nsewdrag`)) event.target.style.cursor = grab(event) ? "grab" : "";
        return;
      }
      const [left, top] = within(event, drag.box);
      Object.assign(ghost.style, { left: `${left}px`, top: `${top}px` });
      document.body.append(ghost);
    },
    pointerup(event) {
      if (drag && ghost.isConnected) {
        const [left, top] = within(event, drag.box);
        const point = [drag.xaxis.p2d(left - drag.box.left), drag.yaxis.p2d(top - drag.box.top)];
        setStateValue("action", { id: Math.random(), value: point });
      }
      handlers.pointercancel();
    },
    pointercancel() {
      drag = null;
      ghost.remove();
    },
  };
  document.startDragging?.abort();
  document.startDragging = stop;
  for (const [type, handler] of Object.entries(handlers)) {
    document.addEventListener(type, handler, { capture: true, passive: false, signal: stop.signal });
  }
  return () => {
    stop.abort();
    ghost.remove();
  };
}
