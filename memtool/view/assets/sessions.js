const NOT_SPEECH = { tool: "tool", memtool: "offered", branch: "branch", end: "end" };

function turnOf([who, time, text]) {
  if (!Object.hasOwn(NOT_SPEECH, who)) {
    return h("li", { class: who === "person" ? "said person" : "said" }, h("small", {}, `${who === "person" ? "You" : who} · ${time}`), who === "person" ? text : rendered(text));
  }
  return h("li", { class: "event" }, badge(NOT_SPEECH[who], who === "tool" && text.includes("(failed)") ? "bad" : ""), h("code", {}, text));
}

function replay(session) {
  const turns = h("ol", { class: "turns" }), place = h("span", { class: "muted number", role: "status" });
  const slider = h("input", { type: "range", min: 1, max: session.turns.length, value: 1, "aria-label": "Turn", oninput: () => step(+slider.value) });
  const button = (label, to) => h("button", { onclick: () => step(to()) }, label);
  function go(to) {
    slider.value = to;
    while (turns.children.length > +slider.value) turns.lastChild.remove();
    turns.append(...session.turns.slice(turns.children.length, +slider.value).map(turnOf));
    fill(place, `${slider.value} of ${session.turns.length}`);
    // A long reply is read from its beginning.
    turns.scrollTop = turns.lastChild?.offsetTop;
  }
  function step(to) {
    go(to);
    keepPlace(address("sessions", session.path, { turn: slider.value }), null);
  }
  go(+here().options.turn || 1);
  queueMicrotask(() => go(+slider.value));
  SECTIONS.sessions.step = (by) => step(+slider.value + by);
  return [
    h("h2", {}, session.subject || session.path),
    h("p", {}, [`${session.agent}, ${session.last.slice(0, 10)}`, session.project, session.branch, session.from].filter(Boolean).map((label) => badge(label)),
      !session.from && badge(session.handoff ? "handed off" : session.state === "running" ? "running" : "no handoff", session.handoff ? "" : "warn")),
    h("div", { class: "row" }, button("← Back", () => +slider.value - 1), button("Next →", () => +slider.value + 1), slider, place, button("All", () => session.turns.length)),
    turns,
  ];
}

SECTIONS.sessions = (wanted) => {
  // The arrow keys must not go on in a session that was shown before.
  SECTIONS.sessions.step = null;
  if (!DATA.sessions.length) return nothing("No session has been logged yet.", "memtool connect HOST");
  const row = (session) => [h("b", {}, session.subject || session.path), h("small", {}, `${session.last.slice(0, 10)} · ${session.agent} · ${count(session.turns.length, "turn")}`)];
  const { element, offer } = chooser("Sessions", row, replay, (session) => address("sessions", session?.path));
  offer(DATA.sessions, wanted);
  return element;
};
