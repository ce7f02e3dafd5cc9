// A list beside its chosen item. The arrow keys move through it. A narrow screen shows one of the two.
function chooser(label, row, show, addressOf) {
  let items = [], chosen = -1;
  const detail = h("div", { class: "card detail", tabindex: 0 });
  const choices = h("ul", { class: "choices", role: "listbox", tabindex: 0, "aria-label": label, onkeydown, onscroll });
  const back = h("a", { class: "back" }, `← ${label}`);
  const element = h("div", { class: "split" }, choices, back, detail);
  function grow(until) {
    for (let n = choices.children.length; n < Math.min(until, items.length); n++) {
      choices.append(h("li", { id: `choice-${n}`, role: "option", onclick: () => open(n, true) }, row(items[n])));
    }
  }
  function onscroll() {
    if (choices.scrollTop + 2 * choices.clientHeight > choices.scrollHeight) grow(choices.children.length + 60);
  }
  function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Enter: 0 }[event.key];
    if (step === undefined || !items.length) return;
    event.preventDefault();
    open(Math.max(0, Math.min(chosen + step, items.length - 1)), !step);
  }
  function open(n, isStep) {
    keepPlace(addressOf(items[n]), null, isStep && addressOf(items[n]) !== location.hash);
    choose(n);
    if (isStep && isNarrow()) {
      element.classList.add("open");
      scrollTo(0, 0);
    }
  }
  function choose(n, ifNone = "Nothing matches.") {
    grow(n + 30);
    choices.children[chosen]?.removeAttribute("aria-selected");
    const option = choices.children[(chosen = n)];
    option?.setAttribute("aria-selected", "true");
    choices.setAttribute("aria-activedescendant", option?.id || "");
    back.href = addressOf();
    fill(detail, option ? show(items[n]) : muted(ifNone));
    detail.scrollTop = 0;
    const least = n > 0 && option.offsetTop + option.offsetHeight - choices.clientHeight;
    choices.scrollTop = n <= 0 ? 0 : Math.min(option.offsetTop, Math.max(choices.scrollTop, least));
  }
  function offer(found, path) {
    const n = path ? found.findIndex((item) => item.path === path) : -1;
    // An item far down comes to the top, which spares drawing all those before it.
    items = n > 200 ? [found[n], ...found.filter((item) => item !== found[n])] : found;
    element.classList.toggle("open", !!path);
    fill(choices);
    if (path) choose(n > 200 ? 0 : n, `${path} is not on this page, or not in this list.`);
    else choose(0);
  }
  return { element, offer, onkeydown };
}
