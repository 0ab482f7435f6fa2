// The site's scripts that a page of the book uses.
import "../site/copy.js";
import "../site/figures.js";
import "../site/search.js";
import "../site/videos.js";

// On a narrow screen the contents lie over the page, and close once a section is chosen.
const contents = document.getElementById("contents");
contents.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover(false));

// Beside the page, they open at this chapter.
const chapter = contents.querySelector("li.current");
if (chapter) contents.scrollTop = chapter.offsetTop - contents.clientHeight / 3;
