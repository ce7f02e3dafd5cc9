function decisionOf(decision) {
  return [command(decision.command), " ", inline(decision.label), h("div", { class: "muted" }, decision.effect)];
}

function proposalCard(proposal) {
  const item = (part) => h("li", {}, h("input", { type: "checkbox", disabled: true, checked: part.is_ticked }), inline(part.text), remarks(part.warning ? [part.warning] : []));
  return card("",
    h("p", {}, badge(proposal.kind), proposal.by !== "memtool" && badge(`from ${proposal.by}`, "warn"),
      h("small", {}, proposal.refs.map((ref, n) => [n > 0 && ", ", source(ref)]))),
    proposal.quote && h("blockquote", {}, proposal.quote),
    h("p", {}, message(proposal.why)),
    proposal.items.length > 0 && h("ol", {}, proposal.items.map(item)),
    proposal.problem && h("p", { class: "bad" }, "Cannot be accepted. ", message(proposal.problem)),
    proposal.diff && diffOf(proposal.diff),
    proposal.evidence.length > 0 && folder("Evidence", () => proposal.evidence.map((line) => muted(line))),
    list("decisions", proposal.decisions, decisionOf));
}

SECTIONS.inbox = () => DATA.proposals.length
  ? [muted("The page changes nothing. Decide in a terminal, with these commands or in ", command("memtool prune"), "."), DATA.proposals.map(proposalCard)]
  : nothing("The inbox is empty. To look for things to tidy, run", "memtool prune");
