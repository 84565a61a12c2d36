// The file's cells. They are users' text, so they are only ever set as text.

function add(parent, tag, text = "", style = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  element.className = style;
  return element;
}

export default function ({ parentElement, data, setStateValue }) {
  const say = lab.translator(data.words);
  // The frame stays from one run to the next, and with it the place that it was scrolled to.
  const frame = parentElement.querySelector(".import-grid") ?? add(parentElement, "div", "", "import-grid");
  const focused = frame.querySelector(":focus")?.value;
  const table = document.createElement("table");
  const styles = data.columns.map(({ style, position }) => style + (position === data.chosen ? " chosen" : ""));

  const top = add(add(table, "thead"), "tr");
  add(top, "th", say("Row"), "number");
  data.columns.forEach((column, j) => {
    const button = add(add(top, "th", "", styles[j]), "button");
    Object.assign(button, { value: column.position, title: column.why ?? "", disabled: !column.name });
    const name = add(button, "div", "", "name");
    add(name, "span", column.letter, "letter");
    add(name, "bdi", column.name ?? "");
    add(button, "div", column.about ?? "", "about");
    button.onclick = () => setStateValue("action", { id: Math.random(), value: button.value });
  });
  add(top, "th", "", "remark");

  const body = add(table, "tbody");
  data.rows.forEach(([number, style, remark, cells], i) => {
    const row = add(body, "tr", "", style + (i && data.rows[i - 1][0] + 1 < number ? " after-gap" : ""));
    row.title = remark;
    add(row, "th", number, "number");
    styles.forEach((columnStyle, j) => add(add(row, "td", "", columnStyle), "bdi", cells[j] ?? ""));
    add(row, "td", remark, "remark");
  });
  frame.replaceChildren(table);
  [...frame.querySelectorAll("button")].find(({ value }) => value === focused)?.focus({ preventScroll: true });
}
