const MAIN_BONDS = 2, PANEL = 270;

function graphOf({ executors, mnests, wants, traces, frontier }) {
  const groups = traces.map((trace, n) => ({ name: trace.name, colour: colour(n), nodes: [], trace }));
  const [between, apart, missing] = ["Between traces", "In no trace", "Wanted, and missing"].map((name) => ({ name, colour: colour(-1), nodes: [] }));
  const add = (group, node) => group.nodes[group.nodes.push({ ...node, group, bonds: [] }) - 1];
  const named = new Map(executors.map(([name, uses, failures]) => {
    const serves = frontier.find((tool) => tool.name === name)?.traces;
    const group = groups.find((known) => known.trace.executors.includes(name)) || (serves ? between : apart);
    const about = [count(uses, "use"), failures && count(failures, "failure"), serves && `frontier of ${serves.join("; ")}`];
    return [name, add(group, { name, kind: serves ? "frontier" : "", size: 3.5 + 6 * Math.sqrt(uses / executors[0][1]), about })];
  }));
  const links = mnests.map(([weight, a, b]) => ({ weight, source: named.get(a), target: named.get(b) }));
  for (const want of wants) {
    const about = [want.is_hole ? "a hole" : "a want", `wanted ${count(want.count, "time")}`];
    const node = add(missing, { name: want.purpose, kind: "loose", size: want.is_hole ? 8 : 5, about });
    if (named.has(want.after[0])) links.push({ weight: 0, source: named.get(want.after[0]), target: node });
  }
  for (const link of links) {
    link.source.bonds.push({ node: link.target, weight: link.weight });
    link.target.bonds.push({ node: link.source, weight: link.weight });
    link.isMain = Math.min(link.source.bonds.length, link.target.bonds.length) <= MAIN_BONDS;
  }
  return { groups: [...groups, between, apart, missing].filter((group) => group.nodes.length), links };
}

const swatch = (group) => h("i", { class: "swatch", style: { background: group.colour } });

function explorer({ groups, links }, item, options) {
  const nodes = groups.flatMap((group) => group.nodes), panel = h("div", { class: "panel", role: "status" });
  const graph = drawing(groups, links, cardWidth() - (isNarrow() ? 0 : PANEL), choose);
  let chosen = nodes.find((node) => node.name === item);
  const box = h("input", { type: "search", "aria-label": "Find a tool", placeholder: "Find a tool", value: options.q, oninput: () => choose(), onkeydown });
  const only = h("select", { "aria-label": "Trace", onchange: () => choose() }, h("option", { value: "" }, "All traces"),
    groups.map((group) => h("option", { value: group.name, selected: group.name === options.trace }, clip(group.name, 40))));
  const isLit = (node) => folded(node.name).includes(folded(box.value.trim())) && (!only.value || node.group.name === only.value);
  const button = (node) => h("button", { class: "plain", onclick: () => choose(node) }, swatch(node.group), node.name);
  function onkeydown(event) {
    if (event.key !== "Enter") return;
    const typed = box.value.trim(), lit = nodes.filter(isLit);
    choose(lit.find((node) => node.name === typed) || lit.find((node) => folded(node.name) === folded(typed)) || lit[0]);
  }
  function about() {
    if (chosen) {
      return [
        h("h2", {}, chosen.name), muted(chosen.about.filter(Boolean).join(" · ")), h("p", {}, swatch(chosen.group), chosen.group.name),
        h("h3", {}, `${count(chosen.bonds.length, "bond")}, the strongest first`),
        list("bonds", chosen.bonds, ({ node, weight }) => [button(node), h("small", {}, weight || "")]),
      ];
    }
    const found = nodes.filter(isLit);
    return box.value || only.value ? [muted(count(found.length, "tool")), list("bonds", found, button)] : muted("Choose a tool to see its bonds and its trace.");
  }
  function draw() {
    graph.light(chosen, isLit);
    fill(panel, about());
  }
  function choose(node) {
    chosen = node === chosen ? undefined : node;
    keepPlace(address("mnestome", chosen?.name, { q: box.value, trace: only.value }), null, !!chosen);
    draw();
    if (chosen) graph.reveal(chosen);
  }
  draw();
  const tool = (label, name, onclick) => h("button", { "aria-label": name, onclick }, label);
  return [
    h("div", { class: "row tools" }, box, only, tool("+", "Zoom in", () => graph.zoomBy(1.5)), tool("−", "Zoom out", () => graph.zoomBy(1 / 1.5)), tool("Fit", "Fit", graph.reset)),
    h("div", { class: "explorer" }, graph.element, panel),
  ];
}

SECTIONS.mnestome = (item, options) => {
  const found = DATA.mnestome;
  if (!found.executors.length && !found.wants.length) return nothing("No use of a tool has been recorded yet.", "memtool connect HOST");
  const verdict = found.significant ? `Modularity ${found.modularity.toFixed(2)}, against ${found.chance.toFixed(2)} by chance.` : "There is no structure yet.";
  const name = (trace) => [swatch({ colour: colour(found.traces.indexOf(trace)) }), h("a", { href: address("mnestome", "", { trace: trace.name }) }, trace.name)];
  return [
    card("",
      muted(`${count(found.uses, "use")}. ${verdict} ◆ is a frontier executor, and ◌ a tool that is missing. `, found.frozen && badge("frozen", "warn")),
      explorer(graphOf(found), item, options)),
    found.traces.length > 0 && card("Traces", table(["Trace", "Maturity", "Requests", "Executors"], found.traces,
      (trace) => [h("span", {}, name(trace)), trace.maturity, trace.requests, trace.executors.join(", ")], [2])),
    found.wants.length > 0 && card("Wanted, and missing", table(["Purpose", "Times", "After"], found.wants,
      (want) => [h("span", {}, want.purpose, " ", want.is_hole && badge("a hole", "warn")), want.count, want.after.join(", ")], [1])),
  ];
};
