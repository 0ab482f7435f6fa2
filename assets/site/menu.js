// The menu, and the list of the page's sections, which the menu repeats.

const menu = document.getElementById("menu");
const sections = document.querySelector(".sections");

if (sections) {
  const copies = [...sections.children].map((child) => child.cloneNode(true));
  menu.querySelector("nav").prepend(...copies);
  menu.querySelectorAll("a[id]").forEach((link) => link.removeAttribute("id"));
}
for (const link of menu.querySelectorAll("a")) {
  if (link.pathname === location.pathname && !link.hash) link.ariaCurrent = "page";
}
document.getElementById("open-menu").addEventListener("click", () => menu.showModal());
menu.addEventListener("click", (event) => {
  const outside = event.target === menu && event.clientX < menu.getBoundingClientRect().left;
  if (outside || event.target.closest("a")) menu.close();
});

/** The line on the screen that the reader is taken to be reading, in pixels from the top. */
export const READING_LINE = 120;

/** The last section that has begun above the reading line, if any has. */
export const currentSection = () =>
  [...document.querySelectorAll("main section.level2")].findLast(
    (section) => section.getBoundingClientRect().top <= READING_LINE,
  );

function markSection() {
  const hash = `#${currentSection()?.id}`;
  for (const link of sections?.querySelectorAll("a") ?? []) {
    link.ariaCurrent = decodeURIComponent(link.hash) === hash ? "location" : null;
  }
}
addEventListener("scroll", markSection, { passive: true });
markSection();
