// Sets the size of the type, and tells the server the window's height, to which it fits the charts.

export default function ({ data, setStateValue }) {
  const root = document.documentElement;
  root.style.setProperty("--text-scale", data.scale);
  const report = () => {
    const narrow = innerWidth < 900;
    if (narrow ? data.scale === 1 : data.scale > 1 && Math.abs(innerHeight - data.height) < 10) return;
    setStateValue("action", { id: Math.random(), value: { height: innerHeight, narrow } });
  };
  clearTimeout(root.resizing);
  window.onresize = () => {
    clearTimeout(root.resizing);
    root.resizing = setTimeout(report, 200);
  };
  window.onresize();
  return () => {
    window.onresize = null;
    clearTimeout(root.resizing);
  };
}
