const TEAM_CHECKS = DATA.charter.checks.filter((listed) => listed.is_teams);

function checkOf(check) {
  const isDead = DATA.charter.checks.some((listed) => listed.check === check && !listed.works);
  return h("span", {}, inline(check), isDead && [" ", badge("stops nothing", "bad")]);
}

function stopsCard(stops) {
  const times = (check) => stops.events.filter((event) => event.text === check).length;
  const checks = table(["Check", "Calls"], stops.checks, (check) => [checkOf(check), times(check)], [1]);
  const isTeams = TEAM_CHECKS.some((listed) => stops.checks.includes(listed.check));
  const rule = stops.rule ? inline(stops.rule) : "A check that has been removed";
  const title = isTeams ? ["A team's check: ", rule] : rule;
  return tallyCard(title, "stopped or questioned call", stops, colour(0), checks);
}

// A mistyped check reads like a working one, so its warning stands right under it.
function charterText({ text, line, badChecks }) {
  const element = rendered(text), lines = text.split("\n");
  for (const problem of badChecks.toReversed()) {
    const typed = lines[problem.line - line].trim().replace(/^[-*+] /, "");
    const warning = h("p", { class: "bad" }, "“", inline(typed), `”: ${problem.message}. `, message(problem.repair));
    blockAt(element, problem.line - line).after(warning);
  }
  return element;
}

SECTIONS.charter = () => {
  const warnings = DATA.remarks.filter((text) => text.includes("charter"));
  return [
    warnings.length > 0 && card("", remarks(warnings)),
    DATA.charter.text ? card("", charterText(DATA.charter)) : nothing("There is no rule yet.", "memtool promote REF"),
    h("h3", {}, "Checks"),
    DATA.register.stops.length ? DATA.register.stops.map(stopsCard) : nothing("No rule in the charter has a check.", "memtool check --help"),
    TEAM_CHECKS.length > 0 && card("Accepted from TEAM-MEMORY.md",
      table(["Check", "Project"], TEAM_CHECKS, (listed) => [checkOf(listed.check), listed.projects.join(", ")])),
    h("h3", {}, "History"),
    card("", historyOf(DATA.charter.history, DATA.charter.text.trim())),
  ];
};
