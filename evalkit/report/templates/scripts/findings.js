// How each kind of finding is drawn. A scene holds the topic, the view, and `shown`: the summaries
// on show, each with its system, its packed peer, its look, a canvas, and the item that is selected.
//
// A kind's `paint` marks the canvases. It may give a summary `figures` for its title and a `detail`
// for under its text, and may return cards to stand in place of the models and sources.

const pointing = ({ side }, item) => ({ point: `${side}.${item}` });
const isOpen = ({ selected }, item) => ({ "aria-expanded": `${selected === item}` });
const sample = (look, ...text) => make("span", {}, make("mark", { class: classesOf(look) }, text));
const hundredths = (chance) => number(chance / 100, 2);

// Which summary a mark in a model or a source belongs to.
function whose({ shown }, alone) {
  if (shown.length < 2) return sample(shown[0]?.look ?? FIRST, alone);
  return [...shown.map(({ system, look }) => sample(look, systemName(system))), sample(FIRST | SECOND, "both")];
}

const KINDS = {
  matches: {
    title: ({ name }) => name,
    key: (scene) => [`Shared ${scene.view.units}:`, whose(scene, "matched")],
    paint({ view, shown, models }) {
      for (const { system, peer, look, canvas } of shown) {
        canvas.dimSkipped();
        for (const [at, hits, units, inPeer, inModel] of peer.matches[view.name] ?? []) {
          const model = models[at];
          if (model.hidden) continue;
          canvas.paintRuns(inPeer, view.run, look);
          model.canvas.dimSkipped().paintRuns(inModel, view.run, look);
          const name = shown.length > 1 && [systemName(system), ": "];
          model.figures.push(make("span", {}, name, make("b", { class: "hits" }, `${hits}`), ` of ${units} ${view.units}`));
        }
      }
    },
  },

  fragments: {
    title: () => "Copied from the source",
    key: (scene) => [
      `Copied runs of ${data.texts.longRun} words or more:`, whose(scene, "copied"),
      sample(FAINT, "shorter ones"), make("span", {}, "Unmarked words are in no source. Select a run to see its place there."),
    ],
    paint({ shown, sources }) {
      for (const one of shown) {
        for (const [item, [start, end, words, source, ...origin]] of one.peer.fragments.entries()) {
          const [look, { canvas }] = [one.selected === item ? POINTED : one.look, sources[source]];
          one.canvas.paint([start, end], words < data.texts.longRun ? FAINT : look);
          if (words < data.texts.longRun) continue;
          canvas.paint(origin, look);
          const attributes = { role: "button", tabindex: 0, ...goes(pointing(one, item)), ...isOpen(one, item) };
          one.canvas.links.set(start, { end, attributes });
          if (one.selected !== item) continue;
          const around = [[origin[0] - 60, origin[0]], origin, [origin[1], origin[1] + 60]].map((span) => canvas.slice(span));
          one.detail = detail("", `${words} words in a row are copied from:`, quoted("…", around[0], bold(around[1]), around[2], "…"));
        }
      }
    },
  },

  claims: {
    title: () => "Support in the source",
    key: () => [
      sample(UNSUPPORTED, "not supported"), sample(UNSOURCED, "a name or number that no source has"),
      make("span", {}, "After each sentence is the probability that the source supports it. Select it for the evidence."),
    ],
    paint({ shown, sources }) {
      for (const one of shown) {
        for (const [item, { span, chance, supported, evidence, unsourced }] of one.peer.claims.entries()) {
          if (!supported) one.canvas.paint(span, UNSUPPORTED);
          for (const name of unsourced) one.canvas.paint(name, UNSOURCED);
          const said = `${supported ? "Supported" : "Not supported"}, ${hundredths(chance)}`;
          const attributes = { class: `pin ${supported ? "found" : "missed"}`, "aria-label": said, ...isOpen(one, item) };
          one.canvas.pins.set(span[1], button(pointing(one, item), attributes, `${supported ? "✓" : "✗"} ${hundredths(chance)}`));
          one.canvas.links.set(span[0], { end: span[1], attributes: goes(pointing(one, item)) });
          if (one.selected !== item) continue;
          const passages = evidence.map(([source, ...place], rank) => {
            const look = rank ? one.look : POINTED | (supported ? 0 : FAINT);
            return quoted(sources[source].canvas.paint(place, look).slice(place));
          });
          const lead = supported ? "The evidence:" : "The nearest passage:";
          one.detail = detail(supported ? "found" : "missed", [bold(`${said}. `), passages.length ? lead : "No passage is near it."], passages);
        }
      }
    },
  },

  verdicts: {
    title: ({ name }) => `SCUs by ${name}`,
    key: (scene) => ["Where an SCU was found:", scene.shown.map(({ system, look }) => sample(look, systemName(system))),
      make("span", {}, "Select a result to see its sentence alone.")],
    paint(scene) {
      for (const one of scene.shown) {
        one.verdicts = verdictsOf(one.peer, scene.view.name);
        for (const [item, { found, span }] of one.verdicts.entries()) {
          if (found && span && item === (one.selected ?? item)) one.canvas.paint(span, one.selected === item ? POINTED : one.look);
        }
      }
      // A human writer's pyramid lacks their own model, so two peers may need a table each.
      const judged = scene.shown.filter(({ verdicts }) => verdicts.length);
      const tables = [...Map.groupBy(judged, ({ peer }) => peer.pyramid)]
        .map(([pyramid, these]) => pyramidTable(scene.topic, scene.topic.pyramids[pyramid], these));
      return tables.length ? tables : [note("This topic has no pyramid.")];
    },
  },
};

const detail = (look, lead, ...quotes) => make("div", { class: `detail ${look}` }, make("p", {}, lead), quotes);

function verdictsOf(peer, method) {
  const [mask = "", places = [], chances = []] = peer.verdicts[method] ?? [];
  const found = new Set(setBits(mask));
  return places.map((place, at) => ({ found: found.has(at), span: peer.spans[place], chance: chances[at] }));
}

function verdictCell(one, item) {
  const { found, chance } = one.verdicts[item];
  const said = [found ? "✓ found" : "✗ missed", isGiven(chance) && [" ", make("small", {}, hundredths(chance))]];
  return make("td", { class: found ? "found" : "missed" }, button(pointing(one, item), isOpen(one, item), said));
}

// It opens under its SCU, so that a small screen need not move to the summary.
function verdictRow(one, columns) {
  const { found, span } = one.verdicts[one.selected];
  const lead = [bold(found ? "Found" : "Missed"), found ? " in the summary of " : " by ", systemName(one.system)];
  const more = span ? (found ? ":" : ". Its nearest sentence does not express it:") : ".";
  const shown = detail(found ? "found" : "missed", [lead, more], span && quoted(one.canvas.slice(span)));
  return make("tr", {}, make("td", { colspan: columns }, shown));
}

function pyramidTable({ labels }, scus, shown) {
  const tiers = Map.groupBy(scus.keys(), (item) => scus[item][1]);
  const bodies = [...tiers].map(([weight, items]) => {
    const tallies = shown.map(({ verdicts }) =>
      make("td", {}, `${items.filter((item) => verdicts[item].found).length} of ${items.length}`));
    const rows = items.map((item) => {
      const label = labels[scus[item][0]];
      return [
        make("tr", { class: "scu" }, make("th", { scope: "row", ...ofText(label) }, label || "(no label)"), shown.map((one) => verdictCell(one, item))),
        shown.map((one) => one.selected === item && verdictRow(one, shown.length + 1)),
      ];
    });
    return make("tbody", {}, make("tr", { class: "divider" }, make("th", { scope: "rowgroup" }, `Weight ${weight}`), tallies), rows);
  });
  return oneStop(make("table", { class: "scus" }, headRow("SCU", ...shown.map(({ system }) => systemName(system))), bodies));
}
