const SOURCES = ["heard", "read", "measured", "inferred", "invented", "rebuilt", "unknown"];
const AGES = [["this week", 7], ["this month", 31], ["three months", 92], ["a year", 366], ["older", Infinity]];
const isDue = (memory) => memory.due && memory.due <= DATA.today && !memory.superseded;

function attention() {
  const item = (label, tone, ...said) => h("li", {}, badge(label, tone), h("span", {}, said));
  const last = DATA.sessions[0];
  return [
    DATA.syncFailure && item("sync failed", "bad", DATA.syncFailure),
    DATA.held.map((why) => item("held back", "bad", why)),
    DATA.memories.filter(isDue).slice(0, 10).map((each) => item("due", "warn", source(each.path, each.title), `, since ${each.due}`)),
    DATA.proposals.slice(0, 5).map((each) => item(each.kind, "", each.why, " ", h("small", {}, source(each.refs[0] || "")))),
    DATA.ledgers.filter((each) => each.doubtful.length).map((each) =>
      item("doubtful", "warn", h("a", { href: address("ledgers") }, `${count(each.doubtful.length, "entry", "entries")} in ${each.topic}`))),
    DATA.register.modes.filter((each) => each.trend === "rising").map((each) =>
      item("rising", "warn", h("a", { href: address("register") }, each.title))),
    DATA.mnestome.wants.filter((each) => each.is_hole).map((each) =>
      item("missing tool", "warn", h("a", { href: address("mnestome") }, each.purpose))),
    last && !last.handoff && !last.from && last.state !== "running" &&
      item("no handoff", "", source(last.path, "The last session"), " ended without one."),
  ].flat().filter(Boolean);
}

SECTIONS.overview = () => {
  const memories = DATA.memories, waiting = attention(), unasked = memories.filter((each) => each.asked === false);
  const ageOf = (each) => (each.date ? AGES.find(([, days]) => daysSince(each.date) < days)[0] : "undated");
  const tally = (labels, labelOf) => labels.map((label) => ({ label, value: memories.filter((each) => labelOf(each) === label).length }));
  const bySource = tally(SOURCES, (each) => each.source).map((row, n) =>
    ({ ...row, colour: colour(row.label === "unknown" ? -1 : n), link: address("memories", `source:${row.label}`) }));
  return [
    h("div", { class: "figures" },
      figure(memories.length.toLocaleString("en"), "memories"),
      figure(unasked.length.toLocaleString("en"), "saved unasked"),
      figure(DATA.proposals.length, "in the inbox"),
      figure(DATA.register.corrections, "corrections"),
      figure(DATA.mnestome.traces.length, "traces")),
    card("Needs attention",
      waiting.length ? h("ul", { class: "items" }, waiting) : h("p", { class: "muted" }, "Nothing."),
      DATA.proposals.length > 0 && h("p", { class: "muted" }, h("code", {}, "memtool prune"), ` goes through the inbox's ${count(DATA.proposals.length, "proposal")}.`)),
    h("div", { class: "pair" },
      card("By source", bars(bySource.filter((row) => row.value))),
      card("By age", bars(tally([...AGES.map(([label]) => label), "undated"], ageOf).filter((row) => row.value)))),
    unasked.length > 0 && card("Saved without being asked",
      table(["Memory", "By", "Source", "Date"], unasked.slice(0, 8), (each) => [source(each.path, each.title), each.by, each.source, each.date]),
      unasked.length > 8 && h("p", {}, h("a", { href: address("memories", "is:unasked") }, `All ${unasked.length}`))),
    DATA.missing.length > 0 && card("Not on this page", h("ul", {}, DATA.missing.map((each) => h("li", { class: "muted" }, each)))),
  ];
};
