const LONG_NOTE = 6000;
const BACKLINKS = new Map();
for (const memory of DATA.memories) {
  for (const path of new Set((memory.links || []).map(([, target]) => target))) {
    if (!BACKLINKS.has(path)) BACKLINKS.set(path, []);
    if (path !== memory.path) BACKLINKS.get(path).push(memory);
  }
}

function propertyOf(value, memory) {
  if (typeof value !== "string") {
    const entries = Object.entries(value);
    return Array.isArray(value) ? value.map((inner, n) => [n > 0 && ", ", propertyOf(inner, memory)]) : terms(entries.map(([key, inner]) => [key, propertyOf(inner, memory)]));
  }
  const cited = targetOf(memory, `i:${value}`) || targetOf(memory, `p:${value}`);
  return cited ? source(cited, value) : inline(withoutComments(value), memory);
}

// Each later word goes under the block that holds its statement.
function withLaterWords(element, memory) {
  for (const word of memory.later || []) {
    const block = blockAt(element, word.under - memory.line);
    const beside = h("aside", { class: "later" }, h("small", {}, `Later word: ${claimOf(word)}`), inline(word.text), h("small", {}, source(word.path), ` · ${word.origin}`));
    block.classList.add("outdated");
    if (block.tagName === "TR") block.after(h("tr", {}, h("td", { colspan: block.cells.length }, beside)));
    else block.after(beside);
  }
  return element;
}

function noteText(memory) {
  const element = h("div"), { at } = here().options;
  function draw() {
    const text = withLaterWords(rendered(memory.text, memory), memory), first = text.firstChild;
    if (first?.tagName === "H1" && first.textContent === memory.title) first.remove();
    fill(element, text);
    const slug = (name) => folded(name).replace(/[^\p{L}\p{N}]/gu, "");
    const named = [...text.querySelectorAll("h1, h2, h3, h4, h5, h6, [data-block]")];
    const target = at && named.find((block) => slug(block.dataset.block ?? block.textContent) === slug(at));
    if (target) setTimeout(() => target.scrollIntoView());
  }
  // A long note waits for a pause, so that it slows neither typing nor the arrow keys.
  if (memory.text.length > LONG_NOTE && isSettled) setTimeout(() => element.isConnected && draw(), 150);
  else draw();
  return element;
}

function memoryDetail(memory) {
  // Other editors put wikilinks under these keys too. Anything else there is a name or a path, and no markdown.
  const linked = (value) => value && (value.includes("[[") ? inline(value, memory) : source(value));
  const facts = {
    Source: memory.source, From: linked(memory.from), "Written by": linked(memory.by), Date: memory.date,
    Project: linked(memory.project), Due: memory.due, Verified: memory.verified,
    "Superseded by": memory.superseded_by && source(memory.superseded_by), Id: memory.id, File: memory.path,
  };
  const backlinks = BACKLINKS.get(memory.path) || [], text = memory.text.trim();
  return [
    // Most saved notes are one line, which is their title too.
    !(text && memory.id && text.startsWith(memory.title)) && h("h2", { class: "title" }, memory.title),
    h("p", {}, (memory.tags || []).map(tagLink), flagsOf(memory).map((flag) => badge(flag, "warn"))),
    memory.properties && h("div", { class: "properties" }, terms(memory.properties.map(([key, value]) => [key, propertyOf(value, memory)]))),
    text ? [noteText(memory), folder("As typed", () => h("pre", {}, text))] : !memory.properties && muted("This note has no text."),
    backlinks.length > 0 && [h("h3", {}, "Linked from"), list("links", backlinks, (linking) => source(linking.path, linking.title), 30)],
    h("h3", {}, "Provenance"),
    terms(Object.entries(facts).filter(([, value]) => value)),
    h("h3", {}, "History"),
    historyOf(memory.history, text),
  ];
}

SECTIONS.memories = (item, options) => {
  // An address names a note's file. Other words that were typed there are searched for.
  const isPath = MEMORIES.has(item) || /\.(md|markdown)$/i.test(item), { q = isPath ? "" : item } = options;
  const row = (memory) => [h("b", {}, memory.title), h("small", {}, [memory.date, memory.source === "unknown" ? memory.path : memory.source, ...flagsOf(memory)].filter(Boolean).join(" · "))];
  const addressOf = (memory) => address("memories", memory?.path, { q: box.value });
  const { element, offer, onkeydown } = chooser("Memories", row, memoryDetail, addressOf);
  const total = h("span", { class: "muted", role: "status" });
  const box = h("input", { type: "search", "aria-label": "Search", value: q, oninput, onkeydown, placeholder: "Words, #tag, author:name, source:heard, is:due" });
  function search(path) {
    const found = matching(box.value);
    fill(total, count(found.length, "memory", "memories"));
    offer(found, path);
  }
  function oninput() {
    keepPlace(addressOf(), null);
    search();
  }
  search(isPath && item);
  return [h("div", { class: "row finder" }, box, total), element];
};
