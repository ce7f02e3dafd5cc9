function stopsCard(stops) {
  const times = (check) => stops.events.filter((event) => event.text === check).length;
  const checks = table(["Check", "Calls"], stops.checks, (check) => [inline(check), times(check)], [1]);
  return tallyCard(stops.rule ? inline(stops.rule) : "A check that has been removed", "stopped or questioned call", stops, colour(0), checks);
}

SECTIONS.charter = () => {
  const warnings = DATA.remarks.filter((text) => text.includes("charter"));
  return [
    warnings.length > 0 && card("", remarks(warnings)),
    DATA.charter.text ? card("", rendered(DATA.charter.text)) : nothing("There is no rule yet.", "memtool promote REF"),
    h("h3", {}, "Checks"),
    DATA.register.stops.length ? DATA.register.stops.map(stopsCard) : nothing("No rule has a check, so hooks enforce none.", "memtool check --help"),
    h("h3", {}, "History"),
    card("", historyOf(DATA.charter.history, DATA.charter.text)),
  ];
};
