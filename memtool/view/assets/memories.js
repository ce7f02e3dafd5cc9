const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function flagsOf(memory) {
  const named = ["private", "provisional", "unconfirmed", "superseded"].filter((flag) => memory[flag]);
  return [...named, ...(memory.asked === false ? ["unasked"] : []), ...(isDue(memory) ? ["due"] : [])];
}

function matching(query) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  return !words.length ? DATA.memories : DATA.memories.filter((memory) => {
    memory.words ??= folded([
      memory.title, memory.text, memory.path, memory.from, `source:${memory.source}`, `by:${memory.by}`,
      memory.project && `project:${memory.project}`,
      ...(memory.tags || []).map((tag) => `#${tag}`), ...flagsOf(memory).map((flag) => `is:${flag}`),
    ].join(" "));
    return words.every((word) => memory.words.includes(word));
  });
}

function memoryDetail(memory) {
  const facts = {
    Source: memory.source, From: memory.from && source(memory.from.split("#")[0], memory.from), "Written by": memory.by,
    Date: memory.date, Project: memory.project, Due: memory.due, Verified: memory.verified, Id: memory.id, File: memory.path,
  };
  const isAllTitle = memory.text === memory.title;
  return [
    h("h2", {}, memory.title),
    h("p", {}, (memory.tags || []).map((tag) => badge(`#${tag}`)), flagsOf(memory).map((flag) => badge(flag, "warn"))),
    !isAllTitle && h("div", { class: "text" }, memory.text),
    h("h3", {}, "Provenance"),
    h("dl", {}, Object.entries(facts).filter(([, value]) => value).map(([key, value]) => [h("dt", {}, key), h("dd", {}, value)])),
    h("h3", {}, "History"),
    memory.history.length
      ? table(["When", "What", "Who", "Why", "Id"], memory.history, (n) => DATA.operations[n])
      : h("p", { class: "muted" }, "No commit on this page holds it."),
  ];
}

SECTIONS.memories = (wanted) => {
  const row = (memory) => [h("b", {}, memory.title), h("small", {}, [memory.date, memory.source, ...flagsOf(memory)].filter(Boolean).join(" · "))];
  const { element, offer, onkeydown } = chooser("Memories", row, memoryDetail);
  const isPath = DATA.memories.some((each) => each.path === wanted);
  const total = h("span", { class: "muted", role: "status" });
  const box = h("input", {
    type: "search", "aria-label": "Search", value: isPath ? "" : wanted, oninput: search, onkeydown,
    placeholder: "Search: words, #tag, source:heard, is:unasked, project:shop",
  });
  function search() {
    const found = matching(box.value);
    fill(total, count(found.length, "memory", "memories"));
    offer(found, !box.value && wanted);
  }
  search();
  return [h("div", { class: "row" }, box, total), element];
};
