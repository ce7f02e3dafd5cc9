function weeks(tally, shade) {
  const most = Math.max(2, ...tally.weeks), width = 22;
  const label = `By week, the oldest first: ${tally.weeks.join(", ")}`;
  return s("svg", { viewBox: `0 0 ${tally.weeks.length * width} 58`, class: "weeks", role: "img", "aria-label": label },
    tally.weeks.map((value, n) => {
      const height = value ? (40 * value) / most : 2, style = { fill: value ? shade : "var(--line)" };
      return s("rect", { x: n * width + 2, y: 42 - height, width: width - 4, height, rx: 2, style }, s("title", {}, String(value)));
    }),
    s("text", { x: 2, y: 56 }, `${tally.weeks.length} weeks ago`),
    s("text", { x: tally.weeks.length * width - 2, y: 56, "text-anchor": "end" }, "now"));
}

function tallyCard(title, noun, tally, shade) {
  const said = (event) => event.text || count(event.failures, "unmarked or unfound claim");
  return card("",
    h("div", { class: "row" },
      h("div", { class: "grow" }, h("h2", {}, title),
        h("p", { class: "muted" }, count(tally.count, noun), " ", tally.count > 0 && badge(tally.trend, tally.trend === "rising" && "warn"))),
      weeks(tally, shade)),
    tally.events.length > 0 && h("details", {}, h("summary", {}, "Each occasion"),
      table(["When", "What", "Where"], [...tally.events].reverse(), (event) => [
        event.time.slice(0, 10), said(event), event.session ? source(event.session.split("#")[0], "the session") : "",
      ])));
}

SECTIONS.register = () => [
  DATA.register.modes.map((mode, n) => tallyCard(mode.title, "correction", mode, colour(n))),
  !DATA.register.modes.length && nothing("You have not corrected an agent yet.", 'memtool correct "..."'),
  tallyCard("“You are performing”", "time", DATA.register.performing, "var(--c3)"),
  tallyCard("Claims without a marker", "claim", DATA.register.claims, "var(--faint)"),
];
