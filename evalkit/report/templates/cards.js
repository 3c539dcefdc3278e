// The cards of the texts and the tables of SCUs.
// `shown` lists the systems on show, as { system, peer, side }; a system may lack its peer.

function card(kind, title, figures, body) {
  const head = make("div", { class: "title" }, make("h3", {}, title), make("span", {}, figures));
  return make("article", { class: `card ${kind}` }, head, body);
}

// A peer's matches on one metric, with one model or with all.
function matchesOf(peer, { metric, model: wanted }) {
  const matches = peer.matches[metric].map((match, at) => {
    const [hits, units, inPeer, inModel, peerJoins, modelJoins] = match;
    return { model: peer.models[at], hits, units, inPeer, inModel, peerJoins, modelJoins };
  });
  return matches.filter(({ model }) => model === (wanted ?? model));
}

function findingsOf(peer, method) {
  const likely = unpacked(peer.found);
  return peer[method].map((place, at) => {
    const span = peer.spans[place];
    if (method === "AutoPan") return { found: Boolean(span), span };
    return { found: Boolean(likely(at)), span, chance: peer.chances[at] / 100 };
  });
}

function peerCard({ system, peer, side }, choice, pointed) {
  const title = ["System ", make("mark", { class: SIDE_NAMES[side] }, systemName(system))];
  const element = peer
    ? card("peer", title, peerScores(peer, choice), peerText(peer, side, choice, pointed))
    : card("peer", title, "", make("p", { class: "note" }, "It has no text on this topic."));
  element.tabIndex = 0; // it may scroll
  return element;
}

function peerScores(peer, { view, metric }) {
  const { measures, metrics } = data.texts;
  const name = metrics[metric]?.name;
  const labelled = view === "models"
    ? [["recall", `${name}-r`], ["precision", `${name}-p`], ["F", `${name}-f`]]
    : measures.filter((one) => one.startsWith(view.toLowerCase())).map((one) => [one, one]);
  return labelled.map(([label, measure]) =>
    make("span", {}, `${label} `, make("b", {}, number(peer.scores[measures.indexOf(measure)]))));
}

function peerText(peer, side, choice, pointed) {
  const canvas = new Canvas(peer);
  if (choice.view === "models") {
    canvas.dimSkipped();
    for (const match of matchesOf(peer, choice)) {
      canvas.paintWords(match.inPeer, match.peerJoins, side);
    }
  } else {
    for (const { found, span } of findingsOf(peer, choice.view)) {
      if (found && span) canvas.paint(...span, side);
    }
    if (pointed?.peer === peer) canvas.paint(...pointed.span, POINTED);
  }
  return canvas.toElement();
}

function modelCards(topic, shown, choice) {
  const { units } = data.texts.metrics[choice.metric];
  return topic.models.flatMap((model, at) => {
    const canvas = new Canvas(model).dimSkipped();
    const counts = shown.flatMap(({ system, peer, side }) => {
      const match = peer && matchesOf(peer, choice).find((one) => one.model === at);
      if (!match) return [];
      canvas.paintWords(match.inModel, match.modelJoins, side);
      const whose = make("mark", { class: SIDE_NAMES[side] }, systemName(system));
      const hits = make("b", { class: "hits" }, `${match.hits}`);
      return make("span", {}, shown.length > 1 ? [whose, ": "] : [], hits, ` of ${match.units} ${units}`);
    });
    if (!counts.length) return [];
    return card("model", ["Model ", isolated(model.author)], counts, canvas.toElement());
  });
}

function findingCell({ found, span, chance }, point) {
  const said = [found ? "✓ found" : "✗ missed"];
  if (chance !== undefined) said.push(" ", make("small", {}, chance.toFixed(2)));
  const click = (event) => {
    find("#against [aria-pressed=true]")?.setAttribute("aria-pressed", false);
    event.currentTarget.setAttribute("aria-pressed", true);
    point(span);
  };
  const content = span ? make("button", { click, "aria-pressed": false }, said) : said;
  const bar = chance === undefined ? [] : make("span", { class: "bar", style: `--size: ${chance}` });
  return make("td", { class: found ? "found" : "missed" }, content, bar);
}

// A human writer's pyramid lacks their own model, so two peers may need a table each.
function pyramidTables(topic, shown, method, point) {
  const present = shown.filter(({ peer }) => peer?.chances.length);
  return [...new Set(present.map(({ peer }) => peer.pyramid))].map((pyramid) => {
    const these = present.filter(({ peer }) => peer.pyramid === pyramid);
    const findings = these.map(({ peer }) => findingsOf(peer, method));
    const scus = topic.pyramids[pyramid].map(([label, weight], at) => ({ label, weight, at }));
    const tiers = [...new Set(scus.map(({ weight }) => weight))].map((weight) => {
      const tier = scus.filter((scu) => scu.weight === weight);
      const tallies = findings.map((own) =>
        make("td", {}, `${tier.filter(({ at }) => own[at].found).length} of ${tier.length}`));
      const rows = tier.map(({ label, at }) => {
        const cells = these.map(({ peer }, side) =>
          findingCell(findings[side][at], (span) => point({ peer, span })));
        return make("tr", {}, make("th", { scope: "row", dir: "auto" }, topic.labels[label]), cells);
      });
      const title = make("th", { scope: "rowgroup" }, `Weight ${weight}`);
      return make("tbody", {}, make("tr", { class: "divider" }, title, tallies), rows);
    });
    const heads = ["SCU", ...these.map(({ system }) => systemName(system))];
    const top = make("tr", {}, heads.map((head) => make("th", { scope: "col" }, head)));
    return make("table", { class: "scus" }, make("thead", {}, top), tiers);
  });
}
