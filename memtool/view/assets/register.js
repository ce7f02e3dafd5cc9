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

function occasions(tally) {
  const said = (event) => event.text || (event.failures ? count(event.failures, "unmarked or unfound claim") : "");
  const cells = (event) => [event.time.slice(0, 10), said(event), event.session ? source(event.session, "the session") : ""];
  return tally.events.length > 0 && folder("Each occasion", () => table(["When", "What", "Where"], [...tally.events].reverse(), cells));
}

function tallyCard(title, noun, tally, shade, ...more) {
  return card("",
    h("div", { class: "row" },
      h("div", { class: "grow" }, h("h2", {}, title),
        muted(count(tally.count, noun), " ", tally.count > 0 && badge(tally.trend, tally.trend === "rising" ? "warn" : ""))),
      weeks(tally, shade)),
    more, occasions(tally));
}

SECTIONS.register = () => [
  DATA.register.missing.length > 0 && card("", remarks(DATA.register.missing)),
  DATA.register.modes.map((mode, n) => tallyCard(mode.title, "correction", mode, colour(n))),
  !DATA.register.modes.length && nothing("You have not corrected an agent yet.", 'memtool correct "..."'),
  tallyCard("“You are performing”", "time", DATA.register.performing, colour(3)),
  tallyCard("Claims without a marker", "claim", DATA.register.claims, colour(-1)),
  DATA.register.stops.length > 0 && muted("The calls that checks stopped are counted under ", h("a", { href: address("charter") }, "the charter"), "."),
];
