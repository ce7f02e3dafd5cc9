// What the sections share. Text enters the page only as text nodes, never as markup.
const DATA = JSON.parse(document.getElementById("data").textContent);
const SECTIONS = {};
const DAY = 86400000;

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const [key, each] of Object.entries(value)) element.style.setProperty(key, each);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);
const s = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const count = (n, noun, plural) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural || noun + "s"}`;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const daysSince = (date) => Math.round((Date.parse(DATA.today) - Date.parse(date.slice(0, 10))) / DAY);
const clip = (text, most) => (text.length > most ? text.slice(0, most - 1) + "…" : text);
const colour = (n) => (n < 0 ? "var(--faint)" : `var(--c${n % 8})`);
const address = (section, item) => `#${section}${item ? "/" + encodeURIComponent(item) : ""}`;
const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
const card = (title, ...children) => h("section", { class: "card" }, title && h("h2", {}, title), children);
const nothing = (text, command) => card("", h("p", { class: "muted" }, text, " ", command && h("code", {}, command)));
const figure = (value, label) => h("div", { class: "figure" }, h("b", {}, value), h("span", {}, label));

function source(path, label = path) {
  const has = (items) => items.some((each) => each.path === path);
  const section = has(DATA.memories) ? "memories" : has(DATA.sessions) ? "sessions" : "";
  return section ? h("a", { href: address(section, path) }, label) : label;
}

// A table that grows on request, so that a long one never holds up the page.
function table(headings, items, cells, numeric = []) {
  const cell = (tag, content, n) => h(tag, { class: numeric.includes(n) && "number" }, content);
  const body = h("tbody");
  const more = h("button", { class: "plain", onclick: grow }, "Show more");
  function grow() {
    const next = items.slice(body.children.length, body.children.length + 100);
    body.append(...next.map((item) => h("tr", {}, cells(item).map((each, n) => cell("td", each, n)))));
    more.hidden = body.children.length >= items.length;
  }
  grow();
  const head = h("thead", {}, h("tr", {}, headings.map((each, n) => cell("th", each, n))));
  return h("div", { class: "scroll" }, h("table", {}, head, body), more);
}

function bars(rows) {
  const most = Math.max(1, ...rows.map((row) => row.value));
  return h("div", { class: "bars" }, rows.map((row) => [
    row.link ? h("a", { href: row.link }, row.label) : h("span", {}, row.label),
    h("i", { style: { width: `${(100 * row.value) / most}%`, background: row.colour || "var(--accent)" } }),
    h("span", { class: "number" }, row.value.toLocaleString("en")),
  ]));
}

// A list beside its chosen item. The arrow keys move through it.
function chooser(label, row, show) {
  let items = [], chosen = -1;
  const detail = h("div", { class: "card detail", tabindex: 0 });
  const list = h("ul", { class: "choices", role: "listbox", tabindex: 0, "aria-label": label, onkeydown, onscroll });
  function grow(until) {
    for (let n = list.children.length; n < Math.min(until, items.length); n++) {
      list.append(h("li", { id: `choice-${n}`, role: "option", onclick: () => choose(n) }, row(items[n])));
    }
  }
  function onscroll() {
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) grow(list.children.length + 60);
  }
  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
    if (!step || !items.length) return;
    event.preventDefault();
    choose(Math.max(0, Math.min(chosen + step, items.length - 1)));
  }
  function choose(n) {
    grow(n + 60);
    list.children[chosen]?.removeAttribute("aria-selected");
    const option = list.children[(chosen = n)];
    option?.setAttribute("aria-selected", "true");
    list.setAttribute("aria-activedescendant", option?.id || "");
    if (option) {
      const least = option.offsetTop + option.offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(option.offsetTop, Math.max(list.scrollTop, least));
    }
    fill(detail, option ? show(items[n]) : h("p", { class: "muted" }, "Nothing matches."));
  }
  function offer(found, path) {
    const n = found.findIndex((each) => each.path === path);
    // An item far down comes to the top, which spares drawing all those before it.
    items = n > 200 ? [found[n], ...found.filter((each) => each !== found[n])] : found;
    fill(list);
    choose(n > 200 ? 0 : Math.max(n, 0));
  }
  return { element: h("div", { class: "split" }, list, detail), offer, onkeydown };
}
