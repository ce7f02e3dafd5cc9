const NAMES = Object.keys(SECTIONS), main = h("main", { tabindex: -1 });
const titleOf = (name) => name[0].toUpperCase() + name.slice(1);
const tabs = NAMES.map((name, n) => h("a", { href: address(name), "aria-keyshortcuts": n + 1 }, titleOf(name), h("kbd", { "aria-hidden": "true" }, n + 1)));
let current = "";

function show() {
  const [name, item = ""] = location.hash.slice(1).split("/");
  current = NAMES.includes(name) ? name : NAMES[0];
  tabs.forEach((tab, n) => tab.setAttribute("aria-current", NAMES[n] === current ? "page" : "false"));
  fill(main, h("h1", {}, titleOf(current)), SECTIONS[current](decodeURIComponent(item)));
  document.title = `${titleOf(current)} · ${DATA.name} · memtool`;
  (main.querySelector(".choices") || main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function enter(name) {
  history.pushState(null, "", address(name));
  show();
}

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") (main.querySelector(".choices") || main).focus();
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (NAMES[event.key - 1]) enter(NAMES[event.key - 1]);
  else if (event.key === "t") switchTheme();
  else if (step) SECTIONS[current].step?.(step);
  else if (event.key === "/") {
    event.preventDefault();
    if (current !== "memories") enter("memories");
    main.querySelector("input").focus();
  }
});

document.body.append(
  h("header", {},
    h("div", { class: "brand" }, h("b", {}, DATA.name), h("small", {}, `memtool · as of ${DATA.today}`)),
    h("nav", { "aria-label": "Sections" }, tabs),
    h("div", { class: "keys" },
      h("button", { class: "plain", onclick: switchTheme }, "Light or dark"),
      h("small", {}, h("kbd", {}, "/"), " search  ", h("kbd", {}, "↑↓"), " choose  ", h("kbd", {}, "←→"), " replay"))),
  main);
show();
