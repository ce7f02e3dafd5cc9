// What a model has read. Its wording always stands under its name, and the source's own words follow.
const claimOf = (fact) => `“${fact.matter}${fact.says && ": " + fact.says}”, as read by ${fact.readBy}`;

function statementOf(fact) {
  return h("blockquote", {}, fact.above && h("small", {}, fact.above), h("div", {}, inline(fact.text)), h("small", {}, source(fact.path), ` · ${fact.origin}`));
}

function factCard(fact) {
  const others = { "From a later day on": fact.coming, "Said otherwise since, but not by you": fact.beside, "It replaced": fact.earlier };
  return h("section", { class: "card fact" },
    h("p", {}, h("b", {}, fact.matter), fact.says && `: ${fact.says}`, " ", badge(`as read by ${fact.readBy}`)),
    statementOf(fact),
    Object.entries(others).map(([role, said]) => said.length > 0 && h("div", { class: "others" }, h("h3", {}, role), said.map(statementOf))));
}

SECTIONS.facts = (item, { q = "", changed = "" }) => {
  if (!DATA.facts.length) return nothing("No model has read your notes yet. To name one, run", "memtool drafter");
  const shown = h("div"), total = h("span", { class: "muted", role: "status" });
  const box = h("input", { type: "search", "aria-label": "Search the facts", value: q, oninput, placeholder: "Words" });
  const onlyChanged = h("input", { type: "checkbox", checked: Boolean(changed), oninput });
  const wordsOf = (fact) => (fact.searched ??= folded([fact, ...fact.earlier].map((said) => `${said.matter} ${said.says} ${said.text}`).join(" ")));
  function search() {
    const words = folded(box.value).split(/\s+/);
    const facts = DATA.facts.filter((fact) => (!onlyChanged.checked || fact.earlier.length) && words.every((word) => wordsOf(fact).includes(word)));
    fill(total, count(facts.length, "fact"));
    const cards = h("div");
    fill(shown, cards, growing(cards, facts, factCard, 50));
  }
  function oninput() {
    keepPlace(address("facts", "", { q: box.value, changed: onlyChanged.checked && "yes" }), null);
    search();
  }
  search();
  return [
    h("div", { class: "row" }, box, h("label", {}, onlyChanged, "Only what has changed"), total),
    muted("To veto a fact, delete it from its file under readings/. Lessons and changed facts can also be vetoed in ", command("memtool prune"), "."),
    shown,
  ];
};
