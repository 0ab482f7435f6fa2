// A button on each block of code that copies it.
import { html, label } from "./elements.js";

const SHOWN_FOR = 2000; // milliseconds

for (const block of document.querySelectorAll("div.sourceCode:not(:has(.signature))")) {
  const code = block.querySelector("code");
  const ready = () => label(button, "copy", "Copy the code");
  const button = html("button", { type: "button", class: "copy", "aria-live": "polite" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      label(button, "tick", "Copied");
      setTimeout(ready, SHOWN_FOR);
    } catch {
      getSelection().selectAllChildren(code); // a site on plain HTTP may not use the clipboard
    }
  });
  block.append(ready());
}
