// The place is in the address, as #section/item?key=value, so that Back and a reload return to it.
const MEMORIES = new Map(DATA.memories.map((memory) => [memory.path, memory]));
const SESSIONS = new Map(DATA.sessions.map((session) => [session.path, session]));

function address(section, item = "", options = {}) {
  const query = String(new URLSearchParams(Object.entries(options).filter(([, value]) => value)));
  return `#${section}${item && "/" + encodeURIComponent(item)}${query && "?" + query}`;
}

// People type addresses too, and a % in one need not begin an escape.
function decoded(text) {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

function here() {
  const [, section, item = "", query = ""] = location.hash.match(/^#?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?/);
  return { section, item: decoded(item), options: Object.fromEntries(new URLSearchParams(query)) };
}

function keepPlace(to, state = history.state, isStep = false) {
  try {
    history[isStep ? "pushState" : "replaceState"](state, "", to);
  } catch {
    // Safari refuses when this is done very often. The next change is kept again.
  }
}

// A link to a note, or to a session as `path#turn`, if it is on the page.
function source(ref, label = ref) {
  const [path, turn] = ref.split(/#(?=\d+(?:-\d+)?$)/);
  if (MEMORIES.has(path)) return h("a", { href: address("memories", path) }, label);
  if (SESSIONS.has(path)) return h("a", { href: address("sessions", path, { turn: parseInt(turn) }) }, label);
  return path === "charter.md" ? h("a", { href: address("charter") }, label) : label;
}
