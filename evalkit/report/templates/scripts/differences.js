// Whether two systems differ: a verdict in words, and the grid of all pairs.

// One system less another. The data holds the grid's upper half, row by row.
function testOf({ tests }, system, other) {
  const [row, column] = [system, other].map((one) => tests?.systems.indexOf(one) ?? -1);
  if (row < 0 || column < 0) return null;
  const [first, second] = [Math.min(row, column), Math.max(row, column)];
  const at = first * tests.systems.length - (first * (first + 1)) / 2 + second - first - 1;
  const [sign, difference, low, high, p, topics] = tests.pairs.map((values) => values[at]);
  if (row < column) return { sign, difference, low, high, p, topics };
  const negated = (value) => value && -value;
  return { sign: -sign, difference: negated(difference), low: negated(high), high: negated(low), p, topics };
}

function verdictOn(measure, system, other) {
  const [first, second] = [system, other].map((one) => () => systemName(one));
  const test = testOf(measure, system, other);
  const on = [" on ", isolated(measure.name), "."];
  if (!test || test.p === null) {
    const means = [system, other].map((one) => number(measure.means[one], measure.decimals));
    const why = test ? "They share too few topics for a test." : measure.untested;
    return [
      make("p", {}, bold(first(), " and ", second(), " are not tested", on), ` ${why}`),
      make("p", {}, `Their means are ${means.join(" and ")}.`),
    ];
  }
  const { sign, difference, low, high, p, topics } = test;
  const words = measure.direction ? ["better", "worse"] : ["higher", "lower"];
  const verdict = sign
    ? [first(), ` is ${words[sign === (measure.direction || 1) ? 0 : 1]} than `, second()]
    : [first(), " and ", second(), " cannot be told apart"];
  const [middle, from, to] = [difference, low, high].map((value) => signed(value, measure.tests.decimals));
  const interval = low === null ? ", with no interval" : `, with a 95% interval from ${from} to ${to} for this pair alone`;
  const chance = p < 0.0001 ? "p\u00a0<\u00a00.0001" : `p\u00a0=\u00a0${number(p, 4)}`;
  return [
    make("p", {}, bold(verdict, on)),
    make("p", {}, first(), " minus ", second(), " is ", bold(middle),
      ` over ${counted(topics, "topic")}`, interval, `; ${chance} after ${measure.tests.correction}'s correction for all pairs.`,
      measure.direction < 1 && ` ${measure.sense}`),
  ];
}

function startDifferences() {
  const matrix = find("#matrix");

  function cellOf(measure, system, other) {
    if (system === other) return make("td", { class: "same" });
    const [look, symbol, said] = [
      ["worse", "▼", "is worse than"],
      ["", "·", "cannot be told from"],
      ["better", "▲", "is better than"],
    ][testOf(measure, system, other).sign * measure.direction + 1];
    const [first, second] = [data.systems[system], data.systems[other]];
    const label = `${first} ${said} ${second}`;
    return make("td", { class: look, "aria-label": label, title: label, ...goes({ system: first, other: second }) }, symbol);
  }

  function drawGrid() {
    const measure = chosenMeasure();
    fill(find("#means"), meansPlot(measure));
    find("#tested").hidden = !measure.tests || !measure.direction; // the grid would rank them
    if (find("#tested").hidden) return fill(matrix);
    const { systems, notes } = measure.tests;
    const head = (scope, system) => make("th", { scope, title: data.systems[system] }, systemName(system));
    const rows = systems.map((system) =>
      make("tr", {}, head("row", system), systems.map((other) => cellOf(measure, system, other))));
    const top = make("tr", {}, make("td", {}), systems.map((system) => head("col", system)));
    fill(matrix, make("thead", {}, top), make("tbody", {}, rows));
    matrix.classList.toggle("dense", systems.length > 14);
    matrix.classList.toggle("slanted", systems.some((one) => data.systems[one].length > 2));
    find("#tests").textContent = notes;
  }

  function drawPair() {
    const [system, other] = [state.system, state.other].map(systemNumber);
    const pair = goes({ system: state.system, other: state.other })["data-go"];
    for (const cell of findAll("[data-go]", matrix)) cell.classList.toggle("chosen", cell.dataset.go === pair);
    oneStop(matrix);
    if (other < 0) return fill(find("#verdict"), make("p", {}, "Choose two systems to see whether they differ."));
    const topic = data.texts && gapsBetween(chosenMeasure(), system, other)[0]?.topic;
    const read = topic !== undefined && topic !== null
      && button({ section: "summaries", topic }, { class: "link" }, "Read their summaries where they differ most");
    fill(find("#verdict"), verdictOn(chosenMeasure(), system, other), read);
  }

  drawOn(["measure"], drawGrid);
  drawOn(["measure", "system", "other"], drawPair);
}
