// From clicks and keys to changes of the state.

// The attributes of an element that makes these changes when it is pressed.
const goes = (changes) => ({ "data-go": JSON.stringify(changes) });
const button = (changes, attributes, ...children) =>
  make("button", { ...goes(changes), ...attributes }, children);
const option = (value, label = value) => make("option", { value }, label);
const sectionOf = (element) => element.closest("section")?.id ?? state.section;
const topOf = (element) => element.getBoundingClientRect().top;

function press(element) {
  const changes = JSON.parse(element.dataset.go);
  const [section, top] = [sectionOf(element), topOf(element)];
  go({ section, ...changes });
  if (changes.section) return turnTo(changes.section);
  // It may have been drawn anew. It keeps the focus, and stays under the reader's finger.
  const isTwin = ({ dataset, tagName }) => dataset.go === element.dataset.go && tagName === element.tagName;
  const again = element.isConnected ? element : findAll(`#${section} [data-go]`).find(isTwin);
  if (!again) return;
  again.focus({ preventScroll: true });
  again.closest(".scroll")?.scrollBy(0, topOf(again) - top);
  scrollBy(0, topOf(again) - top);
  if (again.closest("#matrix")) find("#verdict").scrollIntoView({ block: "nearest" });
}

function turnTo(section) {
  const element = findAll("section").find(({ id }) => id === section);
  element?.scrollIntoView();
  element?.focus({ preventScroll: true });
}

// A table with many things to press is one stop for the Tab key, and the arrows move within it.
function oneStop(table) {
  const stops = findAll("[data-go]", table);
  const first = stops.find((stop) => stop.matches(".chosen, [aria-expanded=true]")) ?? stops[0];
  for (const stop of stops) stop.tabIndex = stop === first ? 0 : -1;
  table.classList.add("one-stop");
  return table;
}

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function step(from, [down, across]) {
  const { rows } = from.closest("table");
  let [row, column] = [from.closest("tr").rowIndex, from.closest("td, th").cellIndex];
  while (rows[(row += down)] && (column += across) >= 0 && column < rows[0].cells.length) {
    const cell = rows[row].cells[column];
    const next = cell?.matches("[data-go]") ? cell : cell?.querySelector("[data-go]");
    if (next) return next.focus({ preventScroll: true });
  }
}

// Neither the table's heads nor the page's may cover what has the focus.
function keepInView(element, frame) {
  const rowHead = find("tbody th[scope=row]", frame);
  const sticks = rowHead && getComputedStyle(rowHead).position === "sticky";
  frame.style.scrollPaddingTop = `${element.closest("thead") ? 0 : find("thead", frame)?.offsetHeight ?? 0}px`;
  frame.style.scrollPaddingLeft = `${sticks ? rowHead.offsetWidth : 0}px`;
  for (const one of [frame, element]) one.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function startControls() {
  addEventListener("click", (event) => {
    const element = event.target.closest("[data-go]");
    if (!element || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    press(element);
  });
  addEventListener("input", ({ target }) => {
    const isTyping = target.type === "search" && state.query !== "";
    if (target.name in CHOICES && target.name !== "part") {
      go({ section: sectionOf(target), [target.name]: target.value }, isTyping);
    }
  });
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (event.altKey || event.metaKey) return; // with an arrow, these go back and forward
    if (key in STEPS && target.closest(".one-stop")) step(target, STEPS[key]);
    else if ((key === "Enter" || key === " ") && target.matches("[data-go]:not(button)")) press(target);
    else return;
    event.preventDefault();
  });
  addEventListener("focusin", ({ target }) => {
    const table = target.closest(".one-stop");
    if (table) {
      find("[tabindex='0']", table).tabIndex = -1;
      target.tabIndex = 0;
    }
    const frame = target.closest("table")?.closest(".scroll");
    if (frame && target.matches(":focus-visible")) keepInView(target, frame);
  });
  for (const link of findAll("nav a")) dress(link, goes({ section: link.hash.slice(1) }));
  for (const select of findAll("select.systems")) {
    fill(select, [...select.options], inOrder.map((name) => option(name)));
  }
  drawOn(["system"], () => {
    for (const one of findAll("select[name=other] option")) one.disabled = one.value === state.system;
  });
}
