// Lists that lead to summaries: the worst by a measure, and those that hold some words.

const MOST_FOUND = 50;

function listOf(heads, rows) {
  return oneStop(make("table", { class: data.texts ? "list with-texts" : "list" }, headRow(...heads), make("tbody", {}, rows)));
}

// A topic's name, which opens it if the page has its texts.
function opener(topic, system) {
  if (!data.texts?.topics.includes(topic)) return isolated(topic);
  const changes = { section: "summaries", topic, ...(isGiven(system) && { system: data.systems[system] }) };
  return button(changes, { class: "link" }, isolated(topic));
}

const textCell = (...children) => {
  const cell = make("td", { class: "excerpt" }, children);
  return dress(cell, ofText(cell.textContent));
};

function startWorst() {
  drawOn(["measure", "among", "end"], () => {
    const { name, direction, decimals, extremes } = chosenMeasure();
    const end = { 1: "low", "-1": "high" }[direction] ?? state.end;
    const { topics, excerpts, most } = data.listed;
    const isWanted = ([system]) => state.among ? data.systems[system] === state.among : !data.writers.includes(system);
    const rows = (extremes?.[end] ?? []).filter(isWanted).slice(0, most).map(([system, topic, score]) => {
      const excerpt = excerpts[`${system},${topic}`];
      const leftOut = data.texts && !data.texts.topics.includes(topics[topic]);
      return make("tr", {},
        make("th", { scope: "row" }, opener(topics[topic], system), leftOut && make("small", {}, "left out")),
        make("td", {}, systemName(system)), make("td", {}, figure(score, decimals)), data.texts && textCell(excerpt));
    });
    find("#ends").hidden = direction !== 0;
    fill(find("#worst-title"), direction ? "Worst" : `${end === "low" ? "Lowest" : "Highest"}`, " summaries by ", isolated(name));
    fill(find("#worst"), rows.length ? listOf(["Topic", "System", "Score", data.texts && "Summary"], rows) : note("There are no scores to list."));
  });
}

// It ignores case, how letters are composed, and how words are spaced.
function patternOf(query) {
  const escaped = (form) => query.trim().normalize(form).replace(/[$(-+.?[-^{-}]/g, "\\$&").replace(/\s+/g, "\\s+");
  return query.trim() ? new RegExp(`${escaped("NFC")}|${escaped("NFD")}`, "giu") : null;
}

function startSearch() {
  function* found(pattern) {
    for (const [at, name] of data.texts.topics.entries()) {
      const { peers, models, sources } = topicAt(at);
      for (const [kind, texts] of Object.entries({ System: peers, Model: models, Source: sources })) {
        for (const one of texts) {
          pattern.lastIndex = 0;
          const match = pattern.exec(one.text);
          if (match) yield { topic: name, kind, system: one.system, name: one.name ?? data.systems[one.system], match };
        }
      }
    }
  }

  function rowOf({ topic, kind, system, name, match: { 0: words, index, input } }) {
    const [start, end] = [Math.max(index - 70, 0), index + words.length + 70];
    return make("tr", {}, make("th", { scope: "row" }, opener(topic, system)), make("td", {}, `${kind} `, isolated(name)),
      textCell(start > 0 && "…", input.slice(start, index).toWellFormed(), make("mark", { class: "sought" }, words),
        input.slice(index + words.length, end).toWellFormed(), end < input.length && "…"));
  }

  drawOn(["query"], () => {
    const pattern = patternOf(state.query);
    const all = pattern ? [...found(pattern)] : [];
    const where = data.texts.partial ? ` among the ${counted(data.texts.topics.length, "topic")} in this report` : "";
    const more = all.length > MOST_FOUND && ` These are the first ${MOST_FOUND}.`;
    fill(find("#found-count"), pattern && [`Found in ${counted(all.length, "text")}${where}.`, more]);
    fill(find("#found"), all.length > 0 && listOf(["Topic", "Text", "Passage"], all.slice(0, MOST_FOUND).map(rowOf)));
    find("#found").hidden = !all.length;
  });
}
