// What the sections share. Users' text only ever enters the page as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const measures = new Map(data.measures.map((measure) => [measure.name, measure]));

// Attributes and children that are null, undefined or false are left out.
const isGiven = (value) => (value ?? false) !== false;

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity).filter(isGiven)) element.append(child);
  return element;
}

function dress(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (isGiven(value)) element.setAttribute(name, value);
  }
  return element;
}

const make = (tag, attributes, ...children) =>
  fill(dress(document.createElement(tag), attributes), children);
const isolated = (text) => make("bdi", {}, text);
const systemName = (system) => isolated(data.systems[system]);
const bold = (...children) => make("b", {}, children);
const note = (...children) => make("p", { class: "note" }, children);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function headRow(...heads) {
  const cells = heads.filter(isGiven).map((head) => make("th", { scope: "col" }, head));
  return make("thead", {}, make("tr", {}, cells));
}

// The digits that Python prints: the exact value is rounded once, and a tie goes to the even digit.
function number(value, decimals, signDisplay = "negative") {
  if (value === null || value === undefined) return "–";
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  const style = { ...digits, roundingMode: "halfEven", useGrouping: false, signDisplay };
  return new Intl.NumberFormat("en", style).format(value.toFixed(100)).replace("-", "−");
}

const signed = (value, decimals) => number(value, decimals, "exceptZero");

// One summary's score. A count has no decimals.
const figure = (value, decimals) => number(value, Number.isInteger(value) && value > 1 ? 0 : Math.max(decimals, 4));

// What a measure says of itself.
function explained({ name, about, sense }) {
  return [bold(isolated(name)), ": ", about, about && " ", sense];
}
