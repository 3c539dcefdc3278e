// The grid of pairs of systems. It is one stop for the Tab key, and the arrows move within it.

function startDifferences(compare) {
  const matrix = find("#matrix");
  const select = find("#measure");

  // The data holds the grid's upper half, row by row.
  function testOf(row, other) {
    const { systems, signs, tests } = data.columns[currentColumn];
    const [first, second] = [Math.min(row, other), Math.max(row, other)];
    const at = first * systems.length - (first * (first + 1)) / 2 + second - first - 1;
    const [difference, low, high, p] = tests.map((values) => values[at]);
    if (row < other) return { sign: signs[at], difference, low, high, p };
    const negated = (value) => value && -value;
    const ends = { low: negated(high), high: negated(low) };
    return { sign: -signs[at], difference: negated(difference), ...ends, p };
  }

  function cellOf(row, other) {
    if (row === other) return make("td", { class: "same", tabindex: -1 });
    const [look, symbol, said] = [
      ["lower", "▼", "significantly lower"],
      ["", "·", "not told apart"],
      ["higher", "▲", "significantly higher"],
    ][testOf(row, other).sign + 1];
    return make("td", { class: look, tabindex: -1, "aria-label": said }, symbol);
  }

  function draw() {
    select.value = currentColumn;
    for (const plot of findAll("figure.means")) {
      plot.hidden = Number(plot.dataset.column) !== currentColumn;
    }
    if (!matrix) return;
    const { systems, notes } = data.columns[currentColumn];
    find("#tested").hidden = !systems.length;
    find("#untested").hidden = systems.length > 0;
    if (!systems.length) return;
    const head = (scope, system) =>
      make("th", { scope, title: data.systems[system] }, systemName(system));
    const rows = systems.map((system, row) =>
      make("tr", {}, head("row", system), systems.map((_, other) => cellOf(row, other))),
    );
    const top = make("tr", {}, make("td", {}), systems.map((system) => head("col", system)));
    matrix.replaceChildren(make("thead", {}, top), make("tbody", {}, rows));
    matrix.classList.toggle("dense", systems.length > 14);
    matrix.classList.toggle("slanted", systems.some((one) => data.systems[one].length > 2));
    rows[0].cells[2].tabIndex = 0;
    find("#tests").textContent = notes.join(" ");
    const more = compare ? ", and click to read the topics on which they differ most" : "";
    find("#pair").textContent = `Point at a pair of systems for its test${more}.`;
  }

  function placeOf(event) {
    const cell = event.target.closest("tbody td");
    return cell && [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
  }

  function describe(event) {
    const [row, other] = placeOf(event) ?? [];
    if (row === other) return;
    const { systems, measure } = data.columns[currentColumn];
    const { difference, low, high, p } = testOf(row, other);
    const chance = p < 0.001 ? "p < 0.001" : `p = ${p?.toFixed(3)}`;
    const test = p === null ? ", too few topics to test"
      : ` (${number(low, true)} to ${number(high, true)}), ${chance}`;
    find("#pair").replaceChildren(
      make("b", {}, systemName(systems[row])), " minus ", make("b", {}, systemName(systems[other])),
      " on ", isolated(measure), ": ", make("b", {}, number(difference, true)), test,
    );
  }

  function open(event) {
    const [row, other] = placeOf(event) ?? [];
    const { systems } = data.columns[currentColumn];
    if (row !== other) compare?.(systems[row], systems[other]);
  }

  function move(event) {
    const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    if (event.key === "Enter" || event.key === " ") {
      open(event);
    } else if (event.key in steps) {
      const [row, other] = placeOf(event).map((at, axis) => at + steps[event.key][axis]);
      if (other >= 0) matrix.tBodies[0].rows[row]?.cells[other + 1]?.focus();
    } else return;
    event.preventDefault();
  }

  select.addEventListener("change", () => setColumn(Number(select.value)));
  document.addEventListener("measure", draw);
  if (!matrix) return;
  matrix.classList.toggle("opens", Boolean(compare));
  matrix.addEventListener("mouseover", describe);
  matrix.addEventListener("click", open);
  matrix.addEventListener("keydown", move);
  matrix.addEventListener("focusin", (event) => {
    find("td[tabindex='0']", matrix).tabIndex = -1;
    event.target.tabIndex = 0;
    describe(event);
  });
}
