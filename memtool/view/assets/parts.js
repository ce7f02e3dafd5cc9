// What the sections share. Text enters the page only as text nodes, never as markup.
const DATA = JSON.parse(document.getElementById("data").textContent);
const SECTIONS = {};
const main = document.createElement("main");
const DAY = 86400000;

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [key, setting] of Object.entries(value)) element.style.setProperty(key, setting);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) element.append(child);
  return element;
}

const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const s = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (n, noun, plural) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural || noun + "s"}`;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const daysSince = (date) => Math.round((Date.parse(DATA.today) - Date.parse(date.slice(0, 10))) / DAY);
const colour = (n) => (n < 0 ? "var(--faint)" : `oklch(var(--lightness) 0.14 ${185 + n * 137.5})`);
const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);
const muted = (...children) => h("p", { class: "muted" }, children);
// A copied command must reach this vault, wherever it is pasted.
const command = (text) => h("code", { class: "command" }, text.replace(/^memtool(?= (?!--vault))/, () => DATA.program));
const nothing = (text, next) => card("", muted(text, " ", next && command(next)));
const figure = (value, label) => h("div", { class: "figure" }, h("b", {}, value), h("span", {}, label));
const counted = (n, noun, plural) => figure(n.toLocaleString("en"), n === 1 ? noun : plural || noun + "s");
const terms = (pairs) => h("dl", {}, pairs.map(([key, value]) => [h("dt", {}, key), h("dd", {}, value)]));
// A message as the terminal words it, with its commands between backticks. A check's glob is quoted, and not to be run.
const message = (text) => text.split(/`([^`]+)`/).map((part, n, parts) =>
  (n % 2 === 0 ? part : parts[n - 1].endsWith("command: ") ? h("code", {}, part) : command(part)));
const remarks = (texts) => texts.map((text) => h("p", { class: "warn" }, message(text)));
const isNarrow = () => matchMedia("(max-width: 52rem)").matches;
// The room inside a card. Drawings are made at their real size, so that their text keeps its own.
const cardWidth = () => Math.max(100, main.querySelector("h1").clientWidth - (isNarrow() ? 28 : 44));

function clip(text, most) {
  return text.length > most ? text.slice(0, most - 1).replace(/(?<=.{12})\s+\S*$/, "") + "…" : text;
}

// Its content is made when it is first opened.
function folder(summary, content, isOpen = false) {
  const element = h("details", { open: isOpen, ontoggle: open }, h("summary", {}, summary));
  function open() {
    if (element.open && element.children.length === 1) element.append(h("div", {}, content()));
  }
  open();
  return element;
}

// A list that grows on request, so that a long one never holds up the page.
function growing(parent, items, make, step = 100) {
  const more = h("button", { class: "plain", onclick: grow });
  function grow() {
    parent.append(...items.slice(parent.children.length, parent.children.length + step).map(make));
    more.hidden = parent.children.length >= items.length;
    fill(more, `Show more (${(items.length - parent.children.length).toLocaleString("en")} left)`);
  }
  grow();
  return more;
}

function list(className, items, make, step) {
  const element = h("ul", { class: className });
  return [element, growing(element, items, (item, n) => h("li", {}, make(item, n)), step)];
}

// On a narrow screen each row becomes a block, and each cell carries its heading.
function table(headings, items, cells, numeric = []) {
  const cell = (tag) => (content, n) => h(tag, { class: numeric.includes(n) ? "number" : /^[\w-]{1,12}$/.test(content) && "short", "data-label": headings[n] }, content);
  const body = h("tbody"), more = growing(body, items, (item) => h("tr", {}, cells(item).map(cell("td"))));
  return h("div", { class: "scroll" }, h("table", { class: "stacks" }, h("thead", {}, h("tr", {}, headings.map(cell("th")))), body), more);
}

function bars(rows) {
  const most = Math.max(1, ...rows.map((row) => row.value));
  return h("div", { class: "bars" }, rows.map((row) => [
    row.link ? h("a", { href: row.link }, row.label) : h("span", {}, row.label),
    h("i", { style: { width: `${(100 * row.value) / most}%`, background: row.colour || "var(--accent)" } }),
    h("span", { class: "number" }, row.value.toLocaleString("en")),
  ]));
}
