// The page is drawn from one state, which is held in its address: #section?key=value&key=value

const namesOf = (items) => items.map(({ name }) => name);
const valuesOf = (name) => findAll(`input[name=${name}]`).map(({ value }) => value);
const inOrder = data.order.map((system) => data.systems[system]);

// The values that a key may have, given the keys before it, with its default first.
// Null stands for any text, which is empty by default.
const CHOICES = {
  measure: () => [data.leader, ...measures.keys()],
  part({ measure }) {
    const { label } = measures.get(measure);
    return [...(data.parts.includes(label) ? [label] : data.parts.toReversed()), "all"];
  },
  sort: () => ["best", "reversed", "name", "name-reversed"],
  system: () => inOrder,
  other: ({ system }) => [...inOrder.filter((name) => name !== system), ""],
  topic: () => [data.texts?.opening, ...(data.texts?.topics ?? [])],
  marks({ measure }) {
    const views = data.texts?.views ?? [];
    return namesOf([...views.filter((view) => view.measures.includes(measure)), ...views]);
  },
  model: () => null,
  point: () => null, // the SCU, sentence or fragment that is selected
  among: () => ["", ...inOrder],
  end: () => ["low", "high"],
  query: () => null,
  level: () => valuesOf("level"),
  method: () => valuesOf("method"),
  judgment: () => data.agreement?.judgments ?? [],
};

// What goes back to its default when a key changes.
const FOLLOWERS = {
  measure: ["sort", "marks", "point"],
  system: ["point"],
  other: ["point"],
  topic: ["model", "point"],
  marks: ["point"],
};

// A whole state from any part of one, and the address that gives it.
function settled(asked) {
  const whole = { section: asked.section ?? "" };
  const unusual = new URLSearchParams();
  for (const [key, choicesFor] of Object.entries(CHOICES)) {
    const choices = choicesFor(whole);
    const usual = choices ? choices[0] : "";
    whole[key] = (choices?.includes(asked[key]) ?? true) ? (asked[key] ?? usual) : usual;
    if (whole[key] !== usual) unusual.set(key, whole[key]);
  }
  return [whole, `#${whole.section}?${unusual}`];
}

function fromAddress() {
  const [, section, query] = location.hash.match(/^#?([^?]*)(.*)/);
  return settled({ ...Object.fromEntries(new URLSearchParams(query)), section })[0];
}

let state;
const drawers = [];

// Have a part of the page drawn whenever one of these keys has changed.
function drawOn(keys, draw) {
  drawers.push({ keys, draw });
}

function redraw() {
  const before = state;
  state = fromAddress();
  for (const { keys, draw } of drawers) {
    if (!before || keys.some((key) => before[key] !== state[key])) draw();
  }
  // Always, since a browser puts back what was in the controls when it returns to a page.
  for (const control of findAll("select[name], input[name]")) {
    const value = state[control.name];
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.value !== value) control.value = value;
  }
}

function go(changes, inPlace = false) {
  const asked = { ...state };
  for (const key of Object.keys(changes).filter((key) => changes[key] !== state[key])) {
    for (const follower of FOLLOWERS[key] ?? []) delete asked[follower];
  }
  if (changes.system === state.other) asked.other = state.system; // the two change places
  if (changes.point === state.point) changes = { ...changes, point: "" };
  const address = new URL(location);
  address.hash = settled({ ...asked, ...changes })[1];
  if (address.href !== location.href) history[inPlace ? "replaceState" : "pushState"](null, "", address);
  redraw();
}

const chosenMeasure = () => measures.get(state.measure);
const systemNumber = (name) => data.systems.indexOf(name);
