// What the sections share. Users' text only ever enters the page as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const find = (selector, within = document) => within.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];
const chosen = (name) => find(`input[name=${name}]:checked`)?.value;

// The column that the leaderboard is sorted by, which every section follows.
let currentColumn = data.leader;

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) element.append(child);
  return element;
}

const isolated = (text) => make("bdi", {}, text);
const systemName = (system) => isolated(data.systems[system]);

function number(value, signed = false) {
  if (value === null || value === undefined) return "–";
  const decimals = Math.max(5 - Math.abs(value).toFixed(0).length, 0);
  const digits = Math.abs(value).toFixed(decimals);
  if (Number(digits) === 0) return digits;
  return (value < 0 ? "−" : signed ? "+" : "") + digits;
}

function setColumn(column) {
  currentColumn = column;
  document.dispatchEvent(new Event("measure"));
}
