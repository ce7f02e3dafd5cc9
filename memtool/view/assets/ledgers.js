const amount = (value, unit) => `${value} ${unit}`;

function totalChart(rows, unit) {
  const [width, height, left, right, top, bottom] = [cardWidth(), 220, 52, 16, 12, 28];
  const first = Date.parse(rows[0].date), last = Math.max(Date.parse(rows.at(-1).date), first + DAY);
  const [low, high] = rows.reduce(([a, b], row) => [Math.min(a, +row.total), Math.max(b, +row.total)], [0, 1]);
  const rough = (high - low) / 4, power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power, ticks = [];
  for (let n = Math.floor(low / step); n <= Math.ceil(high / step); n++) ticks.push(+(n * step).toPrecision(6));
  const x = (date) => left + ((width - left - right - 24) * (Date.parse(date) - first)) / (last - first) + 12;
  const y = (value) => height - bottom - ((height - top - bottom) * (value - ticks[0])) / (ticks.at(-1) - ticks[0]);
  const line = `M${x(rows[0].date)},${y(0)}${rows.map((row) => `H${x(row.date)}V${y(+row.total)}`).join("")}H${width - right}`;
  return s("svg", { viewBox: `0 0 ${width} ${height}`, class: "chart", role: "img", "aria-label": `Running total in ${unit}` },
    ticks.map((tick) => [
      s("line", { x1: left, x2: width - right, y1: y(tick), y2: y(tick), class: "grid" }),
      s("text", { x: left - 8, y: y(tick) + 4, "text-anchor": "end" }, tick.toLocaleString("en")),
    ]),
    s("path", { d: `${line}V${y(0)}Z`, class: "area" }),
    s("path", { d: line, class: "line" }),
    rows.length < 200 && rows.map((row) => s("circle", { cx: x(row.date), cy: y(+row.total), r: 4, class: "point" },
      s("title", {}, `${row.date}: ${amount(row.value, row.unit)}. ${row.quotation}`))),
    s("text", { x: left, y: height - 6 }, `${rows[0].date} · ${unit}`),
    s("text", { x: width - right, y: height - 6, "text-anchor": "end" }, rows.at(-1).date));
}

function ledgerCard(ledger) {
  const rows = ledger.entries.map((entry, n) => ({ ...entry, total: ledger.running[n].value, totalUnit: ledger.running[n].unit }));
  const from = (row) => (row.path ? source(row.path + (row.turn ? `#${row.turn}` : ""), row.path.split("/").pop()) : "by hand");
  const dated = (unit) => rows.filter((row) => row.totalUnit === unit && row.date);
  return card([ledger.topic, " ", ledger.status !== "checked" && badge(ledger.status, "warn")],
    h("div", { class: "figures bare" },
      Object.entries(ledger.totals).map(([unit, value]) => figure(amount(value, unit), ledger.final ? ledger.flow || "in all" : "counted so far")),
      Object.entries(ledger.opposite).map(([unit, value]) => figure(amount(value, unit), `${ledger.flow === "income" ? "spending" : "income"}, apart from that`)),
      Object.entries(ledger.by_year).map(([year, sums]) =>
        figure(Object.entries(sums).map(([unit, value]) => amount(value, unit)).join(" + "), year))),
    !ledger.final && muted(ledger.headline),
    Object.keys(ledger.totals).filter((unit) => dated(unit).length > 1).map((unit) => totalChart(dated(unit), unit)),
    rows.length > 0 && table(["Date", "Value", "Running total", "Quotation", "Source", "Counted by"], rows,
      (row) => [row.date || "undated", amount(row.value, row.unit), amount(row.total, row.totalUnit), row.quotation, from(row), row.by], [1, 2]),
    ledger.doubtful.length > 0 && [
      h("h3", {}, "Unchecked, and outside the total"),
      table(["Date", "Value", "Why", "Quotation", "Source"], ledger.doubtful,
        (row) => [row.date || "undated", amount(row.value, row.unit), row.why, row.quotation, from(row)], [1]),
    ],
    remarks(ledger.missing));
}

SECTIONS.ledgers = () =>
  DATA.ledgers.length ? DATA.ledgers.map(ledgerCard) : nothing("No topic is added up yet.", "memtool ledger new TOPIC");
