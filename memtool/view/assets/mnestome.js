const [GRAPH_WIDTH, GRAPH_HEIGHT] = [1000, 560];

// Each trace has a home on an ellipse. Mnests pull, and neighbours push. Nothing is random, so it always looks the same.
function layOut(nodes, links, traces) {
  const homeOf = (n) => [Math.cos((2 * Math.PI * n) / traces - 0.5) * 320, Math.sin((2 * Math.PI * n) / traces - 0.5) * 170];
  nodes.forEach((node, n) => {
    const homes = node.homes.map(homeOf);
    node.home = [0, 1].map((axis) => sum(homes.map((home) => home[axis])) / (homes.length || 1));
    // A loose end hangs out to the side, where its long label has room.
    if (node.kind === "loose") node.home[0] += node.home[0] > 0 ? 420 : -420;
    [node.x, node.y] = [node.home[0] + 40 * Math.cos(n * 2.4), node.home[1] + 40 * Math.sin(n * 2.4)];
  });
  const room = Math.max(40, Math.min(115, 480 / Math.sqrt(nodes.length)));
  function apart(a, b, force) {
    // Labels are wide, so distance counts for less across.
    const [dx, dy] = [(a.x - b.x) / 1.4, a.y - b.y], distance = Math.hypot(dx, dy) || 1, move = force(distance) / distance;
    [a.x, a.y, b.x, b.y] = [a.x + dx * move, a.y + dy * move, b.x - dx * move, b.y - dy * move];
  }
  for (let round = 0; round < 200; round++) {
    for (const { a, b } of links) apart(a, b, (distance) => Math.min(0, room - distance) * 0.02);
    nodes.forEach((a, n) => {
      for (let other = 0; other < n; other++) apart(a, nodes[other], (distance) => Math.max(0, room - distance) * 0.3);
      a.x = Math.max(-GRAPH_WIDTH / 2 + 90, Math.min(GRAPH_WIDTH / 2 - 90, a.x + (a.home[0] - a.x) * 0.02));
      a.y = Math.max(-GRAPH_HEIGHT / 2 + 28, Math.min(GRAPH_HEIGHT / 2 - 44, a.y + (a.home[1] - a.y) * 0.02));
    });
  }
}

function graphOf({ executors, mnests, wants, traces, frontier }) {
  const named = new Map(executors.map(([name, uses, failures]) => {
    const trace = traces.findIndex((each) => each.executors.includes(name));
    const serves = frontier.find((each) => each.name === name)?.traces;
    const homes = (serves?.map((own) => traces.findIndex((each) => each.name === own)) || [trace]).filter((n) => n >= 0);
    const about = [count(uses, "use"), failures && count(failures, "failure"), serves ? `frontier of ${serves.join("; ")}` : traces[trace]?.name];
    return [name, { name, trace, homes, kind: serves ? "frontier" : "", size: 6 + 12 * Math.sqrt(uses / executors[0][1]), about }];
  }));
  const links = mnests.map(([weight, a, b]) => ({ weight, a: named.get(a), b: named.get(b) }));
  const loose = wants.map((want) => {
    const tied = named.get(want.after[0]), about = [want.is_hole ? "a hole" : "a want", `wanted ${count(want.count, "time")}`];
    const node = { name: want.purpose, trace: -1, homes: tied?.homes || [], kind: "loose", size: want.is_hole ? 11 : 7, about };
    if (tied) links.push({ weight: 0, a: tied, b: node });
    return node;
  });
  return { nodes: [...named.values(), ...loose], links };
}

function drawing(nodes, links, caption) {
  const heaviest = Math.max(1, ...links.map((link) => link.weight));
  const lines = links.map(({ a, b, weight }) => s("line", {
    x1: a.x, y1: a.y, x2: b.x, y2: b.y, class: weight ? "mnest" : "mnest loose",
    style: { "stroke-width": weight ? 1 + (5 * weight) / heaviest : 1.5, stroke: colour(a.trace === b.trace ? a.trace : -1) },
  }));
  function light(node) {
    lines.forEach((line, n) => line.classList.toggle("dim", !!node && links[n].a !== node && links[n].b !== node));
    fill(caption, node ? [h("b", {}, node.name), `: ${node.about.filter(Boolean).join(" · ")}`] : "Point at an executor, or reach it with Tab.");
  }
  light(null);
  const marks = nodes.map((node, n) => {
    const on = () => light(node), off = () => light(null), style = { "--shade": colour(node.trace) }, size = node.size * (nodes.length > 60 ? 0.6 : 1);
    const place = { transform: `translate(${node.x},${node.y})`, class: `node ${node.kind}`, tabindex: 0, role: "img", "aria-label": node.name };
    return s("g", { ...place, style, onfocus: on, onmouseenter: on, onblur: off, onmouseleave: off },
      node.kind === "frontier" ? s("path", { d: `M0,${-size - 4}L${size + 4},0L0,${size + 4}L${-size - 4},0Z` }) : s("circle", { r: size }),
      (n < 50 || node.kind) && s("text", { y: size + 19, "text-anchor": "middle" }, clip(node.name, 30)));
  });
  const viewBox = `${-GRAPH_WIDTH / 2} ${-GRAPH_HEIGHT / 2} ${GRAPH_WIDTH} ${GRAPH_HEIGHT}`;
  return s("svg", { viewBox, class: "graph", role: "group", "aria-label": "Executors and their mnests" }, lines, marks);
}

SECTIONS.mnestome = () => {
  const found = DATA.mnestome;
  if (!found.executors.length) return nothing("No use of a tool has been recorded yet.", "memtool connect HOST");
  const { nodes, links } = graphOf(found), caption = h("p", { class: "muted", role: "status" });
  layOut(nodes, links, found.traces.length);
  const verdict = found.significant ? `Modularity ${found.modularity.toFixed(2)}, against ${found.chance.toFixed(2)} by chance.` : "There is no structure yet.";
  const swatch = (trace) => h("i", { class: "swatch", style: { background: colour(found.traces.indexOf(trace)) } });
  return [
    card("",
      h("p", { class: "muted" }, `${count(found.uses, "use")}. ${verdict} ◆ is a frontier executor, and ◌ a tool that is missing. `, found.frozen && badge("frozen", "warn")),
      drawing(nodes, links, caption), caption),
    found.traces.length > 0 && card("Traces", table(["Trace", "Maturity", "Requests", "Executors"], found.traces,
      (trace) => [[swatch(trace), trace.name], trace.maturity, trace.requests, trace.executors.join(", ")], [2])),
  ];
};
