// Where the graph's parts go. Every tool is a box that holds its name, and no two boxes overlap.
const [ROW, TITLE, PADDING] = [25, 30, 12];
const RULER = document.createElement("canvas").getContext("2d");

function widthOf(text, weight = 400) {
  RULER.font = `${weight} 13px ${getComputedStyle(document.body).fontFamily}`;
  return RULER.measureText(text).width;
}

function fitted(text, width, weight) {
  let shown = text;
  for (let most = Math.min(text.length, 80); most > 4 && widthOf(shown, weight) > width; most--) shown = clip(text, most);
  return shown;
}

// Forces draw bonded tools together. Then each, the most used first, takes the free spot nearest to where they left it.
function layOutGroup(group, links, room) {
  const own = links.filter(({ source, target }) => source.group === group && target.group === group).map((bond) => ({ ...bond }));
  d3.forceSimulation(group.nodes).stop()
    .force("bonds", d3.forceLink(own).distance(30))
    .force("apart", d3.forceManyBody().strength(-25))
    .force("x", d3.forceX().strength(0.2)).force("y", d3.forceY().strength(0.4))
    .tick(120);
  const placed = [], half = room / 2 - PADDING;
  const isFree = (node, x, y) =>
    placed.every((other) => Math.abs(other.y - y) >= ROW || Math.abs(other.x - x) >= (other.width + node.width) / 2);
  for (const node of group.nodes) {
    // A spot outside the room is moved to its edge. So there is always one further down, even if the tool is too wide.
    const leeway = Math.max(0, half - node.width / 2);
    for (let step = 0; placed.at(-1) !== node; step++) {
      const reach = 2.5 * Math.sqrt(step), y = node.y + reach * Math.sin(step * 2.4);
      const x = Math.max(-leeway, Math.min(leeway, node.x + 1.8 * reach * Math.cos(step * 2.4)));
      if (isFree(node, x, y)) placed.push(Object.assign(node, { x, y }));
    }
  }
  const left = Math.min(...placed.map((node) => node.x - node.width / 2)), top = Math.min(...placed.map((node) => node.y));
  for (const node of placed) [node.x, node.y] = [node.x - node.width / 2 - left + PADDING + 10, node.y - top + TITLE + ROW / 2];
  group.width = Math.max(widthOf(group.title, 600) + 2 * PADDING, ...placed.map((node) => node.x - 10 + node.width + PADDING));
  group.height = Math.max(...placed.map((node) => node.y)) + ROW / 2 + PADDING / 2;
}

// Each group goes as high up as it fits. Returns the height of all.
function layOut(groups, links, width) {
  const placed = [], gap = 14;
  for (const group of groups) {
    // Small groups stand two abreast.
    const room = group.nodes.length <= 20 && width > 600 ? (width - gap) / 2 : width;
    group.title = fitted(group.name, room - 2 * PADDING, 600);
    for (const node of group.nodes) {
      node.label = fitted(node.name, Math.min(260, room - 80));
      node.width = widthOf(node.label) + 34;
    }
    layOutGroup(group, links, room);
    const spots = [0, ...placed.map((other) => other.x + other.width + gap)].filter((x) => !x || x + group.width <= width).map((x) => {
      const above = placed.filter((other) => other.x < x + group.width + gap && x < other.x + other.width + gap);
      return { x, y: Math.max(0, ...above.map((other) => other.y + other.height + gap)) };
    });
    placed.push(Object.assign(group, spots.sort((a, b) => a.y - b.y || a.x - b.x)[0]));
    for (const node of group.nodes) [node.x, node.y] = [node.x + group.x, node.y + group.y];
  }
  return Math.max(...groups.map((group) => group.y + group.height));
}
