// Streamlit shows only the status of an upload that the server refuses. This shows its reason.
const sendRequest = XMLHttpRequest.prototype.send;
XMLHttpRequest.prototype.send = function (body) {
  this.addEventListener("load", () => {
    if (this.status !== 413 || !this.getResponseHeader("content-type")?.startsWith("text/plain")) return;
    const reason = element("span", { role: "alert" }, this.responseText);
    const close = element("button", { onclick: () => panel.remove() }, "×");
    const panel = openPanel(document.querySelector(".toolbar button"), element("div", {}, reason, close));
  });
  sendRequest.call(this, body);
};
