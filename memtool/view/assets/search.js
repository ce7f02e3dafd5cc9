// Searching the memories. Accents and other optional marks are ignored, as recall ignores them.
const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u093c]/g, "").toLowerCase();
const textOf = (value) => (typeof value === "object" ? Object.entries(value).map(([key, inner]) => (Array.isArray(value) ? "" : `${key}: `) + textOf(inner)).join(", ") : value);
const FILTER = /^(?:#(?!\d+$).|(?:source|by|project|is):.)/;
const OWN_KEYS = ["id", "kind", "title", "from", "date", "due", "verified", "tags", "asked", "private"];

function flagsOf(memory) {
  const named = ["private", "provisional", "unconfirmed", "superseded"].filter((flag) => memory[flag]);
  return [...named, memory.asked === false && "unasked", memory.isDue && "due", memory.later && "outdated"].filter(Boolean);
}

function searched(memory) {
  if (memory.searched) return memory.searched;
  const lineOf = ([key, value]) => folded(`${key}: ${textOf(value)}`), properties = (memory.properties || []).map(lineOf);
  const header = [...properties, ...Object.entries(memory).filter(([key]) => OWN_KEYS.includes(key)).map(lineOf)];
  const tags = (memory.tags || []).map((tag) => `#${tag}`), projects = (memory.project || "").split(", ");
  const filters = [...tags, `source:${memory.source}`, `by:${memory.by}`, ...projects.map((name) => `project:${name}`), ...flagsOf(memory).map((flag) => `is:${flag}`)];
  const text = folded([memory.title, memory.text, memory.path, memory.id, memory.from, memory.date, ...tags].join("\n"));
  return (memory.searched = { header, filters: filters.map(folded), text: [text, ...properties].join("\n"), title: folded(memory.title) });
}

function testOf(term) {
  const [, key, value] = term.match(/^([^:]+:)(.*)/) || [];
  const isInHeader = (own) => key && own.header.some((line) => line.startsWith(key) && line.includes(value, key.length));
  // A tag covers those nested in it, and no other that merely begins like it.
  if (FILTER.test(term)) return (own) => own.filters.some((filter) => filter === term || filter.startsWith(`${term}/`)) || isInHeader(own);
  return (own) => own.text.includes(term) || isInHeader(own);
}

// Those with the words in their title come first.
function matching(query) {
  const words = (folded(query).match(/(?:"[^"]*"?|[^\s"])+/g) || []).map((word) => word.replaceAll('"', "")).filter(Boolean);
  if (!words.length) return DATA.memories;
  const tests = words.map(testOf), titled = [], others = [];
  for (const memory of DATA.memories) {
    const own = searched(memory);
    if (tests.every((test) => test(own))) (words.every((word) => own.title.includes(word)) ? titled : others).push(memory);
  }
  return titled.concat(others);
}

// Done in slices ahead of time, so that the first key is as quick as the others.
function prepareSearch(from = 0) {
  DATA.memories.slice(from, from + 500).forEach(searched);
  if (from < DATA.memories.length) setTimeout(prepareSearch, 0, from + 500);
}
