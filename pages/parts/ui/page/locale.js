// The page's language and direction, and numbers typed in Persian or Arabic digits.

// Under a right-to-left browser locale a slider's thumb is mirrored and its fill is not. Sliders
// run left to right here, as axes do, so the widgets are told that the browser does too.
Object.defineProperty(navigator, "language", { get: () => "en-US", configurable: true });

// Fills a template's {fields}. In right-to-left text, each keeps its own direction.
const translator = (words = {}) => (template, values = {}) =>
  (words[template] ?? template).replace(/\{(\w+)\}/g, (_, name) =>
    document.dir === "rtl" ? `\u2068${values[name]}\u2069` : values[name]);
let say = translator();

function setLanguage(code, direction, words) {
  Object.assign(document.documentElement, { lang: code, dir: direction });
  say = translator(words);
  // Streamlit's own words cannot be set, so locale.css draws these over them.
  const own = {
    upload: say("Upload"),
    drop: say("or drop files here"),
    apply: say("Press Enter to apply"),
    "apply-lines": say("Press Ctrl+Enter to apply"),
    system: say("System"),
    light: say("Light"),
    dark: say("Dark"),
    print: say("Print"),
    record: say("Record screen"),
    more: say("More"),
  };
  for (const [name, text] of Object.entries(own)) {
    document.documentElement.style.setProperty(`--word-${name}`, JSON.stringify(text));
  }
}

// A number field would drop these characters without a word.
addEventListener("beforeinput", (event) => {
  const typed = event.data ?? event.dataTransfer?.getData("text") ?? "";
  const western = typed
    .replace(/[۰-۹٠-٩]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/[٫/]/g, ".")
    .replace(/٬/g, "")
    .replace(/−/g, "-");
  if (western === typed || !event.target.matches("input[type=number]")) return;
  event.preventDefault();
  document.execCommand("insertText", false, western);
}, { capture: true });

// Tabs and rows of buttons are mirrored, which their arrow keys do not know.
addEventListener("keydown", (event) => {
  const key = { ArrowLeft: "ArrowRight", ArrowRight: "ArrowLeft" }[event.key];
  if (!key || !event.isTrusted || event.altKey || event.metaKey || document.dir !== "rtl") return;
  if (!event.target.matches("[role=tab], [role=radio]")) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  event.target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
}, { capture: true });

window.lab = { setLanguage, translator };
