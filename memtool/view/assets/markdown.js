// Markdown as elements, built from markdown-it's tokens. HTML stays text, and a picture is only named.
const PARSER = markdownit({ html: false, linkify: true, breaks: true });
const MARKS = {
  wikilink: /\[\[([^\[\]\n]{1,600})\]\]/y,
  embed: /!\[\[([^\[\]\n]{1,600})\]\]/y,
  footnote_mark: /\[\^([^\]\s]{1,100})\]/y,
  inline_footnote: /\^\[((?:[^\[\]\n]|\[\[?[^\[\]\n]*\]\]?){1,2000})\]/y,
  tag: /(?<![^\s(])#(?![\d/_-]*(?![\p{L}\p{M}\p{N}\p{Extended_Pictographic}/_-]))([\p{L}\p{M}\p{N}\p{Extended_Pictographic}/_-]+)/uy,
  highlight: /==(\S(?:[^=\n]*\S)?)==/y,
};
const PICTURE = /\.(avif|bmp|gif|jpe?g|png|svg|webp)$/i;
PARSER.linkify.set({ fuzzyLink: false });
for (const [type, pattern] of Object.entries(MARKS)) {
  PARSER.inline.ruler.before("link", type, (state, isSilent) => {
    pattern.lastIndex = state.pos;
    const found = pattern.exec(state.src);
    if (!found || pattern.lastIndex > state.posMax) return false;
    // Without a footnote of that name, [^abc] is more likely a pattern.
    if (type === "footnote_mark" && !state.env.footnotes?.has(found[1])) return false;
    if (!isSilent) state.push(type, "", 0).content = found[1];
    state.pos = pattern.lastIndex;
    return true;
  });
}

// A footnote is its first line and the indented ones below. CommonMark would take a short one for a link's definition.
PARSER.block.ruler.before("reference", "footnote", (state, start, limit, isSilent) => {
  const lineAt = (n) => state.src.slice(state.bMarks[n] + state.tShift[n], state.eMarks[n]);
  const found = lineAt(start).match(/^\[\^([^\]\s]{1,100})\]:/);
  if (!found || isSilent) return !!found;
  let end = start + 1;
  while (end < limit && (state.isEmpty(end) || state.sCount[end] > state.sCount[start])) end++;
  const text = Array.from({ length: end - start }, (_, n) => lineAt(start + n)).join("\n").slice(found[0].length).trim();
  (state.env.footnotes ??= new Set()).add(found[1]);
  Object.assign(state.push("footnote_open", "p", 1), { info: found[1], map: [start, end] });
  Object.assign(state.push("inline", "", 0), { content: text, children: [] });
  state.push("footnote_close", "p", -1);
  state.line = end;
  return true;
}, { alt: ["paragraph", "reference"] });

const keyOf = (name) => name.normalize("NFC").trim().replace(/\s+/g, " ").replace(/\.(md|markdown)$/i, "").toUpperCase().toLowerCase();
const tagLink = (tag) => h("a", { class: "badge", href: address("memories", "", { q: /\s/.test(tag) ? `"#${tag}"` : `#${tag}` }) }, `#${tag}`);

// memtool has resolved each of a note's links, and gives them by key.
const targetOf = (note, key) => note?.links?.find(([own]) => keyOf(own) === keyOf(key))?.[1];

function noteLink(path, heading, label) {
  if (MEMORIES.has(path)) return h("a", { href: address("memories", path, { at: heading }) }, label);
  const ref = /^\d+(-\d+)?$/.test(heading) ? `${path}#${heading}` : path;
  return SESSIONS.has(path) ? source(ref, label) : h("span", { class: "unlinked", title: "No note has this name" }, label);
}

function wikilink(typed, note) {
  const find = (side) => {
    const [name, heading] = side.replace(/\\$/, "").split(/#\^?|\^/), whole = `${name}.md`;
    const isPath = name.includes("/") && (MEMORIES.has(whole) || SESSIONS.has(whole));
    const named = targetOf(note, `n:${name}`) ?? targetOf(note, `n:${name.split("/").pop()}`);
    return [isPath ? whole : name ? named : note?.path, heading];
  };
  const [first, ...rest] = typed.split("|"), second = rest.join("|");
  // Dendron puts the label first.
  const isTurned = second && !find(first)[0] && find(second)[0];
  return isTurned ? noteLink(...find(second), first) : noteLink(...find(first), second || first.replace(/(?<=.)#/, " › "));
}

// Obsidian takes a number after the last bar for a width, or for a width and a height.
const withoutSize = (label) => label.replace(/(?:^|\\?\|)\s*\d+(?:x\d+)?\s*$/, "");

function embed(typed, note) {
  const [name, ...labels] = typed.split(/\\?\|/), label = withoutSize(labels.join("|"));
  return PICTURE.test(name.trim()) ? badge(`picture: ${label || name}`) : wikilink(`${name}|${label}`, note);
}

function picture(token, note) {
  const target = token.attrGet("src"), name = withoutSize(token.content) || clip(decoded(target.split("/").pop()), 60);
  return fill(link(target, note), badge(`picture: ${name}`));
}

function footnoteMark(name) {
  function onclick(event) {
    const footnotes = [...event.target.closest(".markdown").querySelectorAll(".footnote")];
    footnotes.find((footnote) => footnote.dataset.name === name).scrollIntoView({ block: "center" });
  }
  return h("sup", {}, h("button", { class: "plain", "aria-label": `Footnote ${name}`, onclick }, name));
}

function link(target, note) {
  if (/^(https?|mailto):/i.test(target)) return h("a", { href: target, target: "_blank", rel: "noreferrer" });
  const base = `file:///${(note?.path || "").split("/").map(encodeURIComponent).join("/")}`;
  const found = URL.canParse(target, base) ? new URL(target, base) : new URL("file:///");
  const path = decoded(found.pathname.slice(1));
  const element = noteLink(MEMORIES.has(path) ? path : targetOf(note, `p:${path}`) || path, decoded(found.hash.slice(1)));
  element.title = decoded(target);
  return element;
}

function leafOf(token, note) {
  switch (token.type) {
    case "inline": return elementsOf(token.children, note);
    case "wikilink": return wikilink(token.content, note);
    case "embed": return embed(token.content, note);
    case "footnote_mark": return footnoteMark(token.content);
    case "inline_footnote": return h("span", { class: "footnote" }, " (", inline(token.content, note), ")");
    case "tag": return note ? tagLink(token.content) : `#${token.content}`;
    case "highlight": return h("mark", {}, inline(token.content, note));
    case "code_inline": return h("code", {}, token.content);
    case "fence": case "code_block": return h("pre", {}, h("code", {}, token.content));
    case "softbreak": case "hardbreak": return h("br");
    case "hr": return h("hr");
    case "image": return picture(token, note);
    default: return token.content;
  }
}

function branchOf(token, note) {
  if (token.type === "link_open") return link(token.attrGet("href"), note);
  if (token.type === "footnote_open") return h("p", { class: "footnote", "data-name": token.info }, h("sup", {}, token.info), " ");
  const align = token.attrGet("style")?.split(":")[1];
  return h(token.hidden ? "span" : token.tag, { start: token.attrGet("start"), style: align ? { "text-align": align } : {} });
}

function elementsOf(tokens, note) {
  const open = [document.createDocumentFragment()];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const made = token.nesting ? branchOf(token, note) : leafOf(token, note);
    if (token.map && made.dataset) made.dataset.line = token.map[0];
    open.at(-1).append(made);
    if (token.nesting) open.push(made);
  }
  return open[0];
}

// What editors add to CommonMark at the start of a block: a task's box, and a callout's kind.
function dress(element) {
  for (const first of element.querySelectorAll("li > :is(p, span):first-child, blockquote > p:first-child")) {
    const text = first.firstChild, isItem = first.parentNode.tagName === "LI";
    const found = text?.nodeType === Node.TEXT_NODE && text.data.match(isItem ? /^\[(.)\](?: |$)/ : /^\[!([\w-]+)\][+-]? ?/);
    if (!found || (isItem && !" xX".includes(found[1]))) continue;
    text.data = text.data.slice(found[0].length);
    first.prepend(isItem ? h("input", { type: "checkbox", disabled: true, checked: found[1] !== " " }) : badge(found[1].toLowerCase()));
  }
  for (const tableElement of element.querySelectorAll("table")) {
    const headings = [...tableElement.tHead.rows[0].cells].map((cell) => cell.textContent), frame = h("div", { class: "scroll" });
    for (const cell of tableElement.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
    tableElement.classList.toggle("stacks", headings.length > 3);
    tableElement.replaceWith(frame);
    frame.append(tableElement);
  }
  return element;
}

// Obsidian ends a block with "^name" so that links can lead to it, and does not show that name.
function nameBlocks(element) {
  for (const block of element.querySelectorAll("p, li > span")) {
    const text = block.lastChild, found = text?.nodeType === Node.TEXT_NODE && text.data.match(/\^([a-z\d-]+)$/i);
    const opensLine = !text?.previousSibling || text.previousSibling.tagName === "BR";
    if (!found || !(found.index ? /\s/.test(text.data[found.index - 1]) : opensLine)) continue;
    text.data = text.data.slice(0, found.index);
    block.dataset.block = found[1];
  }
  return element;
}

const inline = (text, note) => elementsOf(PARSER.parseInline(text, {}), note);

// The text without HTML's comments and Obsidian's. Their line breaks stay, since later words are placed by line.
function withoutComments(text) {
  if (!/%%|<!--/.test(text)) return text;
  const lines = text.split("\n"), blank = (code) => code.replace(/[^\n]/g, " ");
  for (const { type, map } of PARSER.parse(text, {})) {
    if (type === "fence" || type === "code_block") for (let n = map[0]; n < Math.min(map[1], lines.length); n++) lines[n] = blank(lines[n]);
  }
  let kept = "", from = 0;
  for (const found of lines.join("\n").matchAll(/(?<!`)(`+)[^`\n].*?(?<!`)\1(?!`)|%%[^]*?%%|<!--[^]*?-->/g)) {
    if (found[1]) continue;
    kept += text.slice(from, found.index) + found[0].replace(/[^\n]/g, "");
    from = found.index + found[0].length;
  }
  return kept + text.slice(from);
}

// The innermost block of a rendered text that holds a line, counted from 0.
function blockAt(element, line) {
  return [...element.querySelectorAll("[data-line]")].findLast((block) => +block.dataset.line <= line) || element.lastChild || element;
}

function rendered(text, note) {
  const tokens = PARSER.parse(note ? withoutComments(text) : text, {});
  const element = dress(h("div", { class: "markdown" }, elementsOf(tokens, note)));
  return note ? nameBlocks(element) : element;
}
