// The drawing of the mnestome. Zooming in spreads the tools and keeps their names at one size.
function markOf(node) {
  const size = node.size;
  return node.kind === "frontier" ? s("path", { d: `M0,${-size - 2}L${size + 2},0L0,${size + 2}L${-size - 2},0Z` }) : s("circle", { r: size });
}

function drawing(groups, links, width, choose) {
  const height = layOut(groups, links.filter((bond) => bond.isMain), width - 4) + 4, nodes = groups.flatMap((group) => group.nodes);
  const heaviest = links[0]?.weight || 1, lines = s("g"), world = s("g");
  let drawn = [], scale = 1;
  const frames = groups.map((group) => s("rect", { class: "trace", rx: 10, style: { "--shade": group.colour } }));
  const titles = groups.map((group) => s("text", { class: "trace-name", x: PADDING, y: 20, style: { "--shade": group.colour } }, group.title));
  const marks = nodes.map((node) => s("g", {
    class: `node ${node.kind}`, tabindex: 0, role: "button", "aria-label": node.name, style: { "--shade": node.group.colour },
    onclick: () => choose(node), onkeydown: (event) => event.key === "Enter" && choose(node),
  }, s("title", {}, node.name), markOf(node), s("text", { x: 14, y: 4.5 }, node.label)));
  const element = s("svg", { width, height, class: "graph", role: "group", "aria-label": "Executors and their mnests" }, fill(world, frames, lines, titles, marks));

  function place({ k, x, y }) {
    const at = (part) => `translate(${part.x * k},${part.y * k}) scale(${Math.min(k, 1)})`;
    scale = k;
    world.setAttribute("transform", `translate(${x + 2},${y + 2})`);
    element.classList.toggle("zoomed", k > 1);
    groups.forEach((group, n) => {
      for (const key of ["x", "y", "width", "height"]) frames[n].setAttribute(key, group[key] * k);
      titles[n].setAttribute("transform", at(group));
    });
    marks.forEach((mark, n) => mark.setAttribute("transform", at(nodes[n])));
    drawLines();
  }
  function drawLines() {
    fill(lines, drawn.map(({ source: a, target: b, weight }) => s("line", {
      x1: a.x * scale, y1: a.y * scale, x2: b.x * scale, y2: b.y * scale, class: weight ? "mnest" : "mnest loose",
      style: { "stroke-width": 1 + 4 * Math.sqrt(weight / heaviest), stroke: a.group === b.group ? a.group.colour : colour(-1) },
    })));
  }
  // With a chosen tool, all its bonds are drawn; otherwise only each tool's strongest.
  function light(chosen, isLit) {
    drawn = links.filter((bond) => (chosen ? bond.source === chosen || bond.target === chosen : bond.isMain && isLit(bond.source) && isLit(bond.target)));
    const bonded = new Set(chosen ? [chosen, ...drawn.flatMap((bond) => [bond.source, bond.target])] : nodes.filter(isLit));
    nodes.forEach((node, n) => {
      marks[n].classList.toggle("dim", !bonded.has(node));
      marks[n].classList.toggle("chosen", node === chosen);
    });
    drawLines();
  }
  // The page must still scroll over the graph, so a plain wheel or one finger moves it only once it is zoomed in.
  const isMeant = (event) => (event.type === "wheel" ? event.ctrlKey || event.metaKey || scale > 1 : !event.button && (event.touches?.length !== 1 || scale > 1));
  const whole = [[0, 0], [width, height]], surface = d3.select(element);
  const zoom = d3.zoom().scaleExtent([0.5, 6]).extent(whole).translateExtent(whole).filter(isMeant).on("zoom", (event) => place(event.transform));
  surface.call(zoom);
  place(d3.zoomIdentity);
  function zoomBy(factor) {
    const { top, bottom } = element.getBoundingClientRect(), middle = (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2 - top;
    zoom.scaleBy(surface, factor, [width / 2, middle]);
  }
  function reveal(node) {
    if (scale > 1) zoom.translateTo(surface, node.x, node.y);
    marks[nodes.indexOf(node)].scrollIntoView({ block: "nearest" });
  }
  return { element, light, reveal, zoomBy, reset: () => zoom.transform(surface, d3.zoomIdentity) };
}
