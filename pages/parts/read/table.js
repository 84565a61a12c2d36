// An editable table. Its button sends the cells, and opens Fit once the server holds them.

export default function ({ parentElement, data, setStateValue }) {
  const say = lab.translator(data.words);
  const make = (parent, tag, properties = {}) => parent.appendChild(Object.assign(document.createElement(tag), properties));
  const root = parentElement.querySelector(".numbers") ?? make(parentElement, "div", { className: "numbers" });

  if (root.awaited && root.awaited === data.taken) {
    root.awaited = null;
    if (data.link) {
      const link = make(root, "a", { href: data.link, hidden: true });
      link.click();
      link.remove();
    }
  }
  root.send = (fit) => {
    const rows = [...root.querySelectorAll("tbody tr")];
    const cells = rows.map((row) => [...row.querySelectorAll("input")].map(({ value }) => value));
    const id = Math.random();
    root.awaited = fit ? id : null;
    setStateValue("action", { id, value: { cells, fit } });
  };
  if (root.shown === data.key) return; // what is being typed is newer than the server's copy
  root.shown = data.key;
  root.replaceChildren();

  const table = make(make(root, "div"), "table");
  const head = make(make(table, "thead"), "tr");
  for (const name of data.names) make(head, "th", { textContent: name });
  const body = make(table, "tbody");
  data.cells.forEach((cells, row) => {
    const line = make(body, "tr");
    cells.forEach((value, column) => {
      const doubt = value === data.first[row][column] ? data.doubts[row][column] : "";
      const input = make(make(line, "td"), "input", {
        value, size: 1, maxLength: 40, title: doubt, className: doubt ? "doubtful" : "",
        ariaLabel: say("{column}, row {row}", { column: data.names[column], row: row + 1 }),
      });
      input.onchange = () => {
        input.className = input.title = "";
        root.send(false);
      };
    });
  });
  if (root.querySelector(".doubtful")) make(root, "p", { textContent: say("Check the orange cells against the picture.") });
  if (data.names.length > 1) make(root, "button", { textContent: say("Fit a line to these"), onclick: () => root.send(true) });
}
