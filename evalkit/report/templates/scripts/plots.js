// The page's plots, as SVG at the size at which they are shown.

const shape = (tag, attributes, ...children) =>
  fill(dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
const shortened = (name, most = 24) => {
  const letters = Array.from(name);
  return letters.length <= most ? name : [...letters.slice(0, most / 2), "…", ...letters.slice(1 - most / 2)].join("");
};
const ruler = Object.assign(document.createElement("canvas").getContext("2d"), {
  font: `12px ${getComputedStyle(document.body).fontFamily}`,
});
const widthOf = (text) => ruler.measureText(text).width;
const plotWidth = (most) => Math.max(Math.min(find("section").clientWidth, most), 280);
const plot = (width, height, label, ...children) =>
  shape("svg", { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": label }, children);

// An axis that holds these values between two places: `at` places a value, and `ticks` are round.
function axis(values, from, to) {
  const given = values.filter(isGiven);
  const [least, most] = [Math.min(...given), Math.max(...given)];
  const margin = (most - least) * 0.08 || 0.05;
  const [low, extent] = [least - margin, most - least + 2 * margin];
  const power = 10 ** Math.floor(Math.log10(extent / 5));
  const step = [1, 2, 5, 10].map((times) => times * power).find((one) => extent / one <= 5);
  const decimals = Math.min(Math.max(-Math.floor(Math.log10(step) + 1e-9), 0), 20);
  const at = (value) => from + ((value - low) / extent) * (to - from);
  const ticks = [0, 1, 2, 3, 4, 5].map((count) => (Math.ceil(low / step) + count) * step);
  return { at, ticks: ticks.filter((one) => one <= low + extent).map((one) => [at(one), number(one, decimals)]) };
}

const line = (look, x1, y1, x2, y2) => shape("line", { class: look, x1, y1, x2, y2 });
const label = (look, x, y, text) => shape("text", { class: look, x, y }, text);
const rulesAcross = ({ ticks }, top, bottom) =>
  ticks.map(([x, text]) => [line("rule", x, top, x, bottom), label("tick middle", x, bottom + 11, text)]);

// A row for each system, in the leaderboard's groups, with its mean and interval.
function meansPlot(measure) {
  const { name, means, lows, highs } = measure;
  const rows = Object.entries(measure.groups)
    .flatMap(([group, systems]) => systems.map((system) => ({ group, system })))
    .filter(({ system }) => means[system] !== null)
    .slice(0, 120);
  const names = rows.map(({ system }) => shortened(data.systems[system], 18));
  const [width, left] = [plotWidth(440), Math.max(...names.map(widthOf)) + 12];
  const step = rows.length > 14 ? 15 : 28;
  const groups = [...new Set(rows.map(({ group }) => group))];
  const height = (at) => step * (at + 0.5) + 22 * groups.filter((one, place) =>
    one !== "ranked" && place <= groups.indexOf(rows[at].group)).length;
  const bottom = height(rows.length - 1) + step / 2;
  const x = axis(rows.flatMap(({ system }) => [means, lows, highs].map((of) => of[system])), left, width - 14);
  const drawn = rows.map(({ group, system }, at) => shape("g", { class: group },
    group !== "ranked" && group !== rows[at - 1]?.group && label("tick", 0, height(at) - step / 2 - 8, data.groups[group]),
    label("end", left - 8, height(at), names[at]),
    lows[system] !== null && line("whisker", x.at(lows[system]), height(at), x.at(highs[system]), height(at)),
    shape("circle", { cx: x.at(means[system]), cy: height(at), r: 3.5 })));
  const title = shortened(name) + (lows.some(isGiven) ? ", with 95% interval" : "");
  return plot(width, bottom + 40, `The systems' means of ${name}, as in the leaderboard`,
    rulesAcross(x, 0, bottom), drawn, label("middle", (left + width) / 2, bottom + 30, title));
}

// Points are [system, x, y, low, high], and a fitted line's `band` is [x, y, low, high].
function scatterPlot(points, across, up, band = []) {
  const [width, left, top, bottom] = [plotWidth(560), 52, 24, 300];
  const x = axis(points.map((point) => point[1]), left, width - 8);
  const y = axis([...points, ...band.map((row) => [0, ...row])].flatMap((point) => point.slice(2)), bottom, top);
  const path = (rows, column) => rows.map((row) => `${x.at(row[0])},${y.at(row[column])}`).join(" ");
  const dots = points.map(([system, a, b]) => ({ name: data.systems[system], x: x.at(a), y: y.at(b) }));
  return plot(width, bottom + 40, `${up} against ${across}: a point for each system`,
    rulesAcross(x, top, bottom),
    y.ticks.map(([at, text]) => [line("rule", left, at, width - 8, at), label("tick end", left - 6, at, text)]),
    shape("polygon", { points: `${path(band, 2)} ${path(band.toReversed(), 3)}`.trim() }),
    shape("polyline", { points: path(band, 1) }),
    points.map(([, at, , low, high]) => isGiven(low) && line("whisker faint", x.at(at), y.at(low), x.at(at), y.at(high))),
    dots.map(({ name, x: cx, y: cy }) => shape("circle", { cx, cy, r: 4 }, shape("title", {}, name))),
    namesBeside(dots, left, width),
    label("", 0, 8, shortened(up, 40)), label("middle", (left + width) / 2, bottom + 30, shortened(across, 40)));
}

// Each name takes the first free place around its point. One that finds none shows on hover.
function namesBeside(dots, left, right) {
  const taken = dots.map(({ x, y }) => ({ x, y, across: 3, up: 3 }));
  const isFree = (box) => box.x - box.across >= left && box.x + box.across <= right && taken.every((one) =>
    Math.abs(one.x - box.x) >= one.across + box.across || Math.abs(one.y - box.y) >= one.up + box.up);
  return dots.slice(0, 200).map(({ name, x, y }) => {
    const [text, up] = [shortened(name), 6];
    const across = widthOf(text) / 2;
    const places = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -0.8], [-1, -0.8], [1, 0.8], [-1, 0.8]];
    const box = places.map(([a, b]) => ({ x: x + a * (across + 7), y: y + b * (up + 6), across, up })).find(isFree);
    return box && taken.push(box) && label("middle", box.x, box.y, text);
  });
}

function startLength() {
  drawOn(["measure"], () => {
    const { name, length, means, lows, highs } = chosenMeasure();
    const points = length.systems.map(([system, words]) => [system, words, means[system], lows[system], highs[system]]);
    fill(find("#by-length"), points.length > 0 && scatterPlot(points, "mean length in words", name));
    fill(find("#verbosity"), [length.tendency, length.warning].filter(Boolean).map((said) => make("p", {}, said)));
  });
}

function startAgreement() {
  drawOn(["level", "method"], () => {
    for (const grid of findAll(".grid")) {
      grid.hidden = ["level", "method"].some((key) => grid.dataset[key] !== state[key]);
    }
  });
  drawOn(["measure", "judgment"], () => {
    const { judgments, fits } = data.agreement;
    const [, row] = fits.find(([name]) => name === state.measure) ?? [];
    const fit = row?.[judgments.indexOf(state.judgment)];
    const lacking = row ? "Too few systems differ for a line." : "In a table this large, only the leading measure is drawn.";
    fill(find("#fit"), fit ? [scatterPlot(fit.points, state.measure, state.judgment, fit.band), note(fit.said)] : note(lacking));
  });
}
