// A tap on a figure enlarges it.
import { html, label } from "./elements.js";

function enlarge(link) {
  const small = link.querySelector("img");
  const [width, height] = [small.getAttribute("width"), small.getAttribute("height")];
  const style = `--width: ${width}px; --shape: ${width / height}`;
  const large = html("img", { src: link.href, alt: small.alt, width, height, style });
  large.className = link.className.replace("zoom", "");
  const close = () => dialog.close();
  const view = html("div", { tabindex: 0, autofocus: "", role: "group", "aria-label": "Figure", onclick: close }, large);
  const advice = html("span");
  const top = html("form", { method: "dialog" }, advice, label(html("button"), "close", "Close"));
  const dialog = html("dialog", { class: "enlarged", "aria-label": "Enlarged figure" }, top, view);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  if (view.scrollWidth > view.clientWidth) advice.append("Slide sideways to see the rest.");
}

for (const link of document.querySelectorAll("a.zoom")) {
  link.setAttribute("aria-haspopup", "dialog");
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey) return; // the reader wants it in a new tab
    event.preventDefault();
    enlarge(link);
  });
}
