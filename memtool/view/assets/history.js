// A file's changes, each with its diff.
function diffOf(text) {
  const tone = (line) => (/^(@@|--- (a\/|\/dev)|\+\+\+ (b\/|\/dev))/.test(line) ? "muted" : { "+": "added", "-": "removed" }[line[0]]);
  const lines = h("pre", { class: "diff" });
  return [lines, growing(lines, text.split("\n"), (line) => h("span", { class: tone(line) }, `${line}\n`), 200)];
}

function historyOf(changes, text) {
  if (!changes.length) return muted("No commit holds it yet.");
  return list("changes", changes, (change) => {
    const [operation, oldPath, diff] = change, [time, name, actor, why, id] = DATA.operations[operation];
    const summary = [badge(name), why, oldPath && ` (renamed from ${oldPath})`, h("small", {}, [time, actor, id].filter(Boolean).join(" · "))];
    const whole = changes.length === 1 && text.trim().replace(/^/gm, "+");
    const content = () => (diff || whole ? diffOf(diff || whole) : muted(diff === null ? "Its diff is not on this page." : "No line changed."));
    return folder(summary, content, change === changes[0] && changes.length > 1 && diff?.length < 4000);
  }, 30);
}
