function decisions(proposal) {
  const accept = `memtool accept ${proposal.id}`;
  const ways = proposal.problem ? [] : [
    [accept, proposal.effect],
    proposal.items.length > 0 && [`${accept} --only 1,2`, "Takes only those."],
    proposal.checks.length > 0 && [`${accept} --check`, inline(`Also enforces it: ${proposal.checks.map((each) => each.check).join("; ")}`)],
    ...proposal.forms.map((form) => [`${accept} --as ${form}`, ""]),
  ];
  return list("decisions", [...ways.filter(Boolean), [`memtool reject ${proposal.id}`, "Keeps things as they are."]],
    ([line, effect]) => [command(line), " ", h("span", { class: "muted" }, effect)]);
}

function proposalCard(proposal) {
  const item = (each) => h("li", {}, h("input", { type: "checkbox", disabled: true, checked: each.is_ticked }), inline(each.text), remarks(each.warning ? [each.warning] : []));
  return card("",
    h("p", {}, badge(proposal.kind), proposal.by !== "memtool" && badge(`from ${proposal.by}`, "warn"),
      h("small", {}, proposal.refs.map((ref, n) => [n > 0 && ", ", source(ref)]))),
    proposal.quote && h("blockquote", {}, proposal.quote),
    h("p", {}, message(proposal.why)),
    proposal.items.length > 0 && h("ol", {}, proposal.items.map(item)),
    proposal.problem && h("p", { class: "bad" }, "Cannot be accepted. ", message(proposal.problem)),
    proposal.diff && diffOf(proposal.diff),
    proposal.evidence.length > 0 && folder("Evidence", () => proposal.evidence.map((line) => muted(line))),
    decisions(proposal));
}

SECTIONS.inbox = () => DATA.proposals.length
  ? [muted("The page changes nothing. Decide in a terminal, with these commands or in ", command("memtool prune"), "."), DATA.proposals.map(proposalCard)]
  : nothing("The inbox is empty. To look for things to tidy, run", "memtool prune");
