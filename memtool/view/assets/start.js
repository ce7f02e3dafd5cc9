const NAMES = Object.keys(SECTIONS);
const titleOf = (name) => name[0].toUpperCase() + name.slice(1);
const tabs = NAMES.map((name, n) => h("a", { href: address(name), "aria-keyshortcuts": n + 1 }, titleOf(name), h("kbd", { "aria-hidden": "true" }, n + 1)));
const scrolled = () => [document.scrollingElement, ...main.querySelectorAll(".choices, .detail")];
let current = "", isSettled = false, drawnAt = 0, scrolling = 0;

function show() {
  const { section, item, options } = here();
  [current, isSettled, drawnAt] = [NAMES.includes(section) ? section : NAMES[0], false, innerWidth];
  tabs.forEach((tab, n) => tab.setAttribute("aria-current", NAMES[n] === current ? "page" : "false"));
  const heading = h("h1", {}, titleOf(current));
  fill(main, heading);
  fill(main, heading, SECTIONS[current](item, options));
  document.title = `${titleOf(current)} · ${DATA.name} · memtool`;
  (main.querySelector(".choices") || main).focus({ preventScroll: true });
  main.querySelector(".choices [aria-selected]")?.scrollIntoView({ block: "nearest" });
  scrollTo(0, 0);
  scrolled().forEach((element, n) => history.state?.[n] && (element.scrollTop = history.state[n]));
  isSettled = true;
}

function keepScroll() {
  clearTimeout(scrolling);
  keepPlace(location.href, scrolled().map((element) => element.scrollTop));
}

function enter(name) {
  keepScroll();
  keepPlace(address(name), null, true);
  show();
}

function setTheme(theme) {
  try {
    if (theme) localStorage.setItem("memtool-theme", theme);
    theme = localStorage.getItem("memtool-theme");
  } catch {
    // A browser may keep no storage for a local file.
  }
  if (theme) document.documentElement.dataset.theme = theme;
}

function switchTheme() {
  const theme = document.documentElement.dataset.theme;
  setTheme((theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches) ? "light" : "dark");
}

history.scrollRestoration = "manual";
addEventListener("popstate", show);
addEventListener("click", keepScroll, true);
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(keepScroll, 100);
}, true);
// Only drawings depend on the width. A phone's keyboard changes the height alone.
addEventListener("resize", () => innerWidth !== drawnAt && main.querySelector("svg") && show());
addEventListener("keydown", (event) => {
  if (event.key === "Escape") (main.querySelector(".choices") || main).focus();
  if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (NAMES[event.key - 1]) enter(NAMES[event.key - 1]);
  else if (event.key === "t") switchTheme();
  else if (step) SECTIONS[current].step?.(step);
  else if (event.key === "/") {
    event.preventDefault();
    if (!main.querySelector("[type=search]")) enter("memories");
    main.querySelector(".split")?.classList.remove("open");
    main.querySelector("[type=search]").focus();
  }
});

document.body.append(
  h("header", {},
    h("div", { class: "brand" }, h("b", {}, DATA.name), h("small", {}, `as of ${DATA.today}`)),
    h("nav", { "aria-label": "Sections" }, tabs),
    h("div", { class: "keys" },
      h("button", { class: "plain", onclick: switchTheme }, "Light or dark"),
      h("small", {}, h("kbd", {}, "/"), " search  ", h("kbd", {}, "↑↓"), " choose  ", h("kbd", {}, "←→"), " replay"))),
  main);
main.tabIndex = -1;
setTheme();
show();
prepareSearch();
