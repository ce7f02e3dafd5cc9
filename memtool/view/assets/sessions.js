const NOT_SPEECH = { tool: "tool", memtool: "offered", branch: "branch", end: "end" };

function turnOf([who, time, text]) {
  if (!Object.hasOwn(NOT_SPEECH, who)) {
    return h("li", { class: who === "person" ? "said person" : "said" }, h("small", {}, `${who === "person" ? "You" : who} · ${time}`), text);
  }
  return h("li", { class: "event" }, badge(NOT_SPEECH[who], who === "tool" && text.includes("(failed)") && "bad"), h("code", {}, text));
}

function replay(session) {
  const turns = h("ol", { class: "turns" }), place = h("span", { class: "muted number", role: "status" });
  const slider = h("input", { type: "range", min: 1, max: session.turns.length, value: 1, "aria-label": "Turn", oninput: () => go(+slider.value) });
  const button = (label, to) => h("button", { onclick: () => go(to()) }, label);
  function go(to) {
    slider.value = to;
    while (turns.children.length > +slider.value) turns.lastChild.remove();
    turns.append(...session.turns.slice(turns.children.length, +slider.value).map(turnOf));
    fill(place, `${slider.value} of ${session.turns.length}`);
    turns.scrollTop = turns.scrollHeight;
  }
  go(1);
  SECTIONS.sessions.step = (by) => go(+slider.value + by);
  return [
    h("h2", {}, `${session.agent}, ${session.last.slice(0, 10)}`),
    h("p", {}, [session.project, session.branch, session.from].filter(Boolean).map((each) => badge(each)),
      !session.from && badge(session.handoff ? "handed off" : session.state === "running" ? "running" : "no handoff", !session.handoff && "warn")),
    h("div", { class: "row" }, button("← Back", () => +slider.value - 1), button("Next →", () => +slider.value + 1), slider, place, button("All", () => session.turns.length)),
    turns,
  ];
}

SECTIONS.sessions = (wanted) => {
  if (!DATA.sessions.length) return nothing("No session has been logged yet.", "memtool connect HOST");
  const opening = (session) => clip(session.turns.find(([who]) => who === "person")?.[2] || session.path, 200);
  const row = (session) => [h("b", {}, opening(session)), h("small", {}, `${session.last.slice(0, 10)} · ${session.agent} · ${count(session.turns.length, "turn")}`)];
  const { element, offer } = chooser("Sessions", row, replay);
  offer(DATA.sessions, wanted);
  return element;
};
