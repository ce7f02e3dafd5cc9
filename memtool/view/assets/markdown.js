// Markdown as elements, built from markdown-it's tokens. HTML stays text, and a picture is only named.
const PARSER = markdownit({ html: false, linkify: true, breaks: true });
const MARKS = {
  wikilink: /!?\[\[([^\[\]\n]{1,600})\]\]/y,
  tag: /(?<![^\s(])#(?![\d/_-]*(?![\p{L}\p{M}\p{N}\p{Extended_Pictographic}/_-]))([\p{L}\p{M}\p{N}\p{Extended_Pictographic}/_-]+)/uy,
  highlight: /==(\S(?:[^=\n]*\S)?)==/y,
};
PARSER.linkify.set({ fuzzyLink: false });
for (const [type, pattern] of Object.entries(MARKS)) {
  PARSER.inline.ruler.before("link", type, (state, isSilent) => {
    pattern.lastIndex = state.pos;
    const found = pattern.exec(state.src);
    if (!found || pattern.lastIndex > state.posMax) return false;
    if (!isSilent) state.push(type, "", 0).content = found[1];
    state.pos = pattern.lastIndex;
    return true;
  });
}

const keyOf = (name) => name.normalize("NFC").trim().replace(/\s+/g, " ").replace(/\.(md|markdown)$/i, "").toUpperCase().toLowerCase();
const tagLink = (tag) => h("a", { class: "badge", href: address("memories", "", { q: /\s/.test(tag) ? `"#${tag}"` : `#${tag}` }) }, `#${tag}`);

// memtool has resolved each of a note's links, and gives them by key.
const targetOf = (note, key) => note?.links?.find(([own]) => keyOf(own) === keyOf(key))?.[1];

function noteLink(path, heading, label) {
  if (MEMORIES.has(path)) return h("a", { href: address("memories", path, { at: heading }) }, label);
  return SESSIONS.has(path) ? source(path, label) : h("span", { class: "unlinked", title: "No note has this name" }, label);
}

function wikilink(typed, note) {
  const find = (side) => {
    const [name, heading] = side.replace(/\\$/, "").split(/[#^]/), whole = `${name}.md`;
    const isPath = name.includes("/") && (MEMORIES.has(whole) || SESSIONS.has(whole));
    return [isPath ? whole : name ? targetOf(note, `n:${name.split("/").pop()}`) : note?.path, heading];
  };
  const [first, ...rest] = typed.split("|"), second = rest.join("|");
  // Dendron puts the label first.
  const isTurned = second && !find(first)[0] && find(second)[0];
  return isTurned ? noteLink(...find(second), first) : noteLink(...find(first), second || first.replace(/(?<=.)#/, " › "));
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
    case "tag": return note ? tagLink(token.content) : `#${token.content}`;
    case "highlight": return h("mark", {}, inline(token.content, note));
    case "code_inline": return h("code", {}, token.content);
    case "fence": case "code_block": return h("pre", {}, h("code", {}, token.content));
    case "softbreak": case "hardbreak": return h("br");
    case "hr": return h("hr");
    case "image": return fill(link(token.attrGet("src"), note), badge(`picture${token.content && ": " + token.content}`));
    default: return token.content;
  }
}

function branchOf(token, note) {
  if (token.type === "link_open") return link(token.attrGet("href"), note);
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
  for (const each of element.querySelectorAll("table")) {
    const headings = [...each.tHead.rows[0].cells].map((cell) => cell.textContent), frame = h("div", { class: "scroll" });
    for (const cell of each.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
    each.classList.toggle("stacks", headings.length > 3);
    each.replaceWith(frame);
    frame.append(each);
  }
  return element;
}

const inline = (text, note) => elementsOf(PARSER.parseInline(text, {}), note);

function rendered(text, note) {
  // CommonMark would take a short footnote for a link's definition, and show nothing of it.
  const tokens = PARSER.parse(text.replace(/^\[\^([^\]\n]+)\]:/gm, "[^$1]\u2060:"), {});
  return dress(h("div", { class: "markdown" }, elementsOf(tokens, note)));
}
