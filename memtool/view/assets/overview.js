const SOURCES = ["heard", "read", "measured", "inferred", "invented", "rebuilt", "unknown"];
const AGES = [["this week", 7], ["this month", 31], ["three months", 92], ["a year", 366], ["older", Infinity]];
const GRAVE = ["Sync failed", "Held back", "Bad check", "Hook failed", "Uncommitted"];
const WHERE = { "Bad check": address("charter"), Inbox: address("inbox"), Unasked: address("memories", "", { q: "is:unasked" }), Due: address("memories", "", { q: "is:due" }) };

// First what `memtool status` says, in its words; then what other commands would.
function attention() {
  const item = (label, tone, ...said) => h("li", {}, badge(label, tone), h("div", {}, said));
  const to = (href, text) => h("a", { href }, text), last = DATA.sessions[0];
  const due = DATA.memories.filter((each) => each.isDue).sort((a, b) => a.due.localeCompare(b.due));
  return [
    DATA.toDo.map(([label, text]) => item(label.toLowerCase(), GRAVE.includes(label) ? "bad" : "warn",
      message(text), WHERE[label] && [" · ", to(WHERE[label], "show")],
      label === "Due" && list("links", due, (each) => [source(each.path, each.title), `, since ${each.due}`]))),
    DATA.remarks.map((text) => item("note", "warn", message(text))),
    DATA.ledgers.filter((each) => each.doubtful.length).map((each) =>
      item("unchecked", "warn", to(address("ledgers"), `${count(each.doubtful.length, "entry", "entries")} in ${each.topic}`))),
    DATA.register.modes.filter((each) => each.trend === "rising").map((each) => item("rising", "warn", to(address("register"), each.title))),
    DATA.mnestome.wants.filter((each) => each.is_hole).map((each) => item("missing tool", "warn", to(address("mnestome"), each.purpose))),
    last && !last.handoff && !last.from && last.state !== "running" &&
      item("no handoff", "", source(last.path, "The last session"), " ended without one."),
  ].flat().filter(Boolean);
}

SECTIONS.overview = () => {
  const memories = DATA.memories, waiting = attention(), unasked = memories.filter((each) => each.asked === false);
  const ageOf = (each) => (each.date ? AGES.find(([, days]) => daysSince(each.date) < days)[0] : "undated");
  const tally = (labels, labelOf) => labels.map((label) => ({ label, value: memories.filter((each) => labelOf(each) === label).length }));
  const bySource = tally(SOURCES, (each) => each.source).map((row, n) =>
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
      table(["Memory", "By", "Source", "Date"], unasked.slice(0, 8), (each) => [source(each.path, each.title), each.by, each.source, each.date]),
      unasked.length > 8 && h("p", {}, h("a", { href: WHERE.Unasked }, `All ${unasked.length}`))),
    DATA.missing.length > 0 && card("Not on this page", h("ul", {}, DATA.missing.map((each) => h("li", { class: "muted" }, message(each))))),
  ];
};
