const SOURCES = ["heard", "read", "measured", "inferred", "invented", "rebuilt", "unknown"];
const AGES = [["this week", 7], ["this month", 31], ["three months", 92], ["a year", 366], ["older", Infinity]];
const GRAVE = ["Sync failed", "Held back", "Bad check", "Hook failed", "Uncommitted"];
const WHERE = { "Bad check": address("charter"), Inbox: address("inbox"), Unasked: address("memories", "", { q: "is:unasked" }), Due: address("memories", "", { q: "is:due" }) };

// First what `memtool status` says, in its words; then what other commands would.
function attention() {
  const item = (label, tone, ...said) => h("li", {}, badge(label, tone), h("div", {}, said));
  const to = (href, text) => h("a", { href }, text), last = DATA.sessions[0];
  const due = DATA.memories.filter((memory) => memory.isDue).sort((a, b) => a.due.localeCompare(b.due));
  return [
    DATA.toDo.map(([label, text]) => item(label.toLowerCase(), GRAVE.includes(label) ? "bad" : "warn",
      message(text), WHERE[label] && [" · ", to(WHERE[label], "show")],
      label === "Due" && list("links", due, (memory) => [source(memory.path, memory.title), `, since ${memory.due}`]))),
    DATA.remarks.map((text) => item("note", "warn", message(text))),
    DATA.ledgers.filter((ledger) => ledger.doubtful.length).map((ledger) =>
      item("unchecked", "warn", to(address("ledgers"), `${count(ledger.doubtful.length, "entry", "entries")} in ${ledger.topic}`))),
    DATA.register.modes.filter((mode) => mode.trend === "rising").map((mode) => item("rising", "warn", to(address("register"), mode.title))),
    DATA.mnestome.wants.filter((want) => want.is_hole).map((want) => item("missing tool", "warn", to(address("mnestome"), want.purpose))),
    last && !last.handoff && !last.from && last.state !== "running" &&
      item("no handoff", "", source(last.path, "The last session"), " ended without one."),
  ].flat().filter(Boolean);
}

SECTIONS.overview = () => {
  const memories = DATA.memories, waiting = attention(), unasked = memories.filter((memory) => memory.asked === false);
  const ageOf = (memory) => (memory.date ? AGES.find(([, days]) => daysSince(memory.date) < days)[0] : "undated");
  const tally = (labels, labelOf) => labels.map((label) => ({ label, value: memories.filter((memory) => labelOf(memory) === label).length }));
  const bySource = tally(SOURCES, (memory) => memory.source).map((row, n) =>
    ({ ...row, colour: colour(row.label === "unknown" ? -1 : n), link: address("memories", "", { q: `source:${row.label}` }) }));
  return [
    h("div", { class: "figures" },
      counted(memories.length, "memory", "memories"),
      figure(unasked.length.toLocaleString("en"), "saved unasked"),
      figure(DATA.proposals.length, "in the inbox"),
      counted(DATA.register.corrections, "correction"),
      counted(DATA.mnestome.traces.length, "trace")),
    card("Needs attention", waiting.length ? h("ul", { class: "items" }, waiting) : muted("Nothing.")),
    memories.length > 0 && h("div", { class: "pair" },
      card("By source", bars(bySource.filter((row) => row.value))),
      card("By age", bars(tally([...AGES.map(([label]) => label), "undated"], ageOf).filter((row) => row.value)))),
    unasked.length > 0 && card("Saved without being asked",
      table(["Memory", "By", "Source", "Date"], unasked.slice(0, 8), (memory) => [source(memory.path, memory.title), memory.by, memory.source, memory.date]),
      unasked.length > 8 && h("p", {}, h("a", { href: WHERE.Unasked }, `All ${unasked.length}`))),
    DATA.missing.length > 0 && card("Not on this page", h("ul", {}, DATA.missing.map((remark) => h("li", { class: "muted" }, message(remark))))),
  ];
};
