// One or two peers beside their models or their pyramid. Returns a function that opens a pair.

function startSummaries() {
  const { topics, hasPyramid, metrics, values, partial, notes } = data.texts;
  const stored = findAll("script.topic");
  const names = ["topic", "system", "other", "metric", "model"];
  const fields = Object.fromEntries(names.map((name) => [name, find(`#${name}`)]));
  const valueOf = (name) => (fields[name].value === "" ? null : Number(fields[name].value));
  const option = (value, label) => make("option", { value }, label);
  let topic;

  // The topics in order of how far the first system is from the second, on the current measure.
  function differences(system, other) {
    const wanted = data.columns[currentColumn].measure;
    const [measure, byTopic] = values.find(([name]) => name === wanted) ?? values[0];
    const gaps = [...byTopic.entries()]
      .filter(([, row]) => row[system] !== null && row[other] !== null)
      .map(([at, row]) => ({ at, gap: row[system] - row[other] }));
    return { measure, gaps: gaps.sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap)) };
  }

  function showDifferences() {
    const [system, other] = [valueOf("system"), valueOf("other")];
    if (other === null) return find("#apart").replaceChildren();
    const { measure, gaps } = differences(system, other);
    const chips = gaps.slice(0, 8).map(({ at, gap }) => {
      const click = () => {
        fields.topic.value = at;
        loadTopic();
      };
      return make("button", { class: "chip", "data-topic": at, click },
        isolated(topics[at]), " ", make("b", {}, number(gap, true)));
    });
    const where = partial ? "the topics in this report" : "the topics";
    const lead = make("p", {}, systemName(system), " minus ", systemName(other), " on ",
      isolated(measure), chips.length ? `, on ${where} where they differ most:` : ": no topic has both.");
    find("#apart").replaceChildren(lead, ...chips);
  }

  function loadTopic() {
    topic = JSON.parse(stored[valueOf("topic")].textContent);
    const authors = topic.models.map(({ author }, at) => option(at, author));
    fields.model.replaceChildren(option("", "All"), ...authors);
    show();
  }

  function showKey(view, shown) {
    const sample = (look, ...text) => make("span", {}, make("mark", { class: look }, text));
    const [first, second] = shown.map(({ system }) => systemName(system));
    let key = [sample("first", "matched"), make("span", {}, "missed")];
    if (view !== "models") {
      key = [sample("first", "where an SCU was found"), "Click a result to see its place in the peer."];
    } else if (second) {
      key = ["In the models:", sample("first", "only ", first), sample("second", "only ", second), sample("both", "both")];
    }
    find("#key").replaceChildren(...key);
  }

  function show() {
    const choice = { view: chosen("view"), metric: valueOf("metric"), model: valueOf("model") };
    const shown = [[valueOf("system"), FIRST], [valueOf("other"), SECOND]]
      .filter(([system]) => system !== null)
      .map(([system, side]) => ({ system, side, peer: topic.peers.find((one) => one.system === system) }));
    const point = (pointed) => {
      find("#peers").replaceChildren(...shown.map((one) => peerCard(one, choice, pointed)));
      find("#peers .pointed")?.scrollIntoView({ block: "nearest" });
    };
    const byScus = choice.view !== "models";
    const cards = byScus ? pyramidTables(topic, shown, choice.view, point) : modelCards(topic, shown, choice);
    if (!cards.length && shown.some(({ peer }) => peer)) {
      const lacking = byScus ? "This topic has no pyramid." : "No peer is scored against its own text.";
      cards.push(make("p", { class: "note" }, lacking));
    }
    for (const [at, name] of topics.entries()) {
      fields.topic.options[at].text = byScus && !hasPyramid[at] ? `${name} (no pyramid)` : name;
    }
    fields.metric.parentElement.hidden = fields.model.parentElement.hidden = byScus;
    find("#explorer").classList.toggle("two", shown.length > 1);
    find("#against").replaceChildren(...cards);
    find("#counting").textContent = notes[choice.view];
    point();
    showKey(choice.view, shown);
    markCurrentTopic();
  }

  function markCurrentTopic() {
    for (const chip of findAll("#apart .chip")) {
      chip.setAttribute("aria-pressed", chip.dataset.topic === fields.topic.value);
    }
  }

  function compare(system, other) {
    fields.system.value = system;
    fields.other.value = other;
    fields.topic.value = differences(system, other).gaps[0]?.at ?? fields.topic.value;
    showDifferences();
    loadTopic();
    find("#summaries").scrollIntoView();
    (find("#apart .chip") ?? fields.topic).focus({ preventScroll: true });
  }

  const systems = () => data.systems.map((name, at) => option(at, name));
  for (const [at, name] of topics.entries()) fields.topic.append(option(at, name));
  fields.system.append(...systems());
  fields.other.append(option("", "No other"), ...systems());
  fields.metric.append(...metrics.map(({ name }, at) => option(at, name)));
  const present = JSON.parse(stored[0].textContent).peers.map(({ system }) => system);
  const ranked = findAll("#board tr[data-system]").map((row) => Number(row.dataset.system));
  fields.system.value = ranked.find((system) => present.includes(system)) ?? present[0];

  find("#summaries").addEventListener("change", ({ target }) => {
    if (target === fields.system || target === fields.other) showDifferences();
    if (target === fields.topic) loadTopic();
    else show();
  });
  document.addEventListener("measure", () => {
    const at = metrics.findIndex(({ name }) => name === data.columns[currentColumn].measure.slice(0, -2));
    if (at >= 0) fields.metric.value = at;
    showDifferences();
    show();
  });
  loadTopic();
  return compare;
}
