// One or two summaries beside their models, their sources or their pyramid.

const storedTopics = findAll("script.topic");
const unpacked = [];
const topicAt = (at) => (unpacked[at] ??= JSON.parse(storedTopics[at].textContent));
const scoreOf = (name, topic, system) => data.texts.values.find(([one]) => one === name)?.[1][topic][system] ?? null;

// The page's topics, in order of how far one system is from another.
function gapsBetween({ name }, system, other) {
  return data.texts.topics
    .map((topic, at) => ({ topic, scores: [system, other].map((one) => scoreOf(name, at, one)) }))
    .filter(({ scores }) => scores.every(isGiven))
    .map(({ topic, scores }) => ({ topic, gap: scores[0] - scores[1] }))
    .sort((a, b) => Math.abs(b.gap) - Math.abs(a.gap));
}

function card(kind, title, figures, ...body) {
  const head = make("div", { class: "title" }, make("h3", {}, title), make("span", {}, figures));
  return make("article", { class: `card ${kind}` }, head, body);
}

function startSummaries() {
  const { topics, views, partial, described, differing } = data.texts;
  const against = find("#against");

  function drawGaps() {
    const [system, other] = [state.system, state.other].map(systemNumber);
    if (other < 0) return fill(find("#apart"));
    const chips = gapsBetween(chosenMeasure(), system, other).slice(0, 6).map(({ topic, gap }) =>
      button({ topic }, { class: "chip", "aria-pressed": `${topic === state.topic}` }, isolated(topic), " ", bold(signed(gap, chosenMeasure().decimals))));
    const where = `, on the topics ${partial ? "in this report " : ""}where they differ most:`;
    const lead = [systemName(system), " minus ", systemName(other), " on ", isolated(state.measure)];
    fill(find("#apart"), make("p", {}, lead, chips.length ? where : ": no topic has both."), chips);
  }

  function sceneOf(topic, view) {
    const sought = patternOf(state.query);
    const canvasOf = (text) => new Canvas(text).paintSought(sought);
    const [pointedSide, item] = state.point ? state.point.split(".").map(Number) : [];
    const chosen = [state.system, state.other].filter(Boolean).map((name, side) => {
      const system = systemNumber(name);
      const peer = topic.peers.find((one) => one.system === system);
      const selected = side === pointedSide ? item : undefined;
      return { system, peer, side, look: [FIRST, SECOND][side], canvas: peer && canvasOf(peer), selected };
    });
    const oneModel = view?.kind === "matches" && topic.models.some(({ name }) => name === state.model);
    const beside = (text) => ({ name: text.name, canvas: canvasOf(text), figures: [] });
    return {
      topic, view, chosen,
      shown: chosen.filter(({ peer }) => peer),
      models: topic.models.map((model) => ({ ...beside(model), hidden: oneModel && model.name !== state.model })),
      sources: topic.sources.map(beside),
    };
  }

  function peerCard({ system, peer, look, canvas, detail }, shownMeasures) {
    const title = ["System ", make("mark", { class: classesOf(look) }, systemName(system))];
    if (!peer) return card("peer", title, "", note("This report has no text of it on this topic."));
    const figures = shownMeasures.map(({ name, decimals }) =>
      make("span", {}, isolated(name), " ", bold(figure(scoreOf(name, topics.indexOf(state.topic), system), decimals))));
    return dress(card("peer scroll", title, figures, canvas.toElement(), detail), { tabindex: 0 });
  }

  // What the view marks comes first. The other texts follow, unmarked.
  function besideCards({ view, models, sources }) {
    const modelCards = models.filter(({ hidden }) => !hidden).map(({ name, figures, canvas }) =>
      card("model", ["Model ", isolated(name), " ", make("small", {}, "a human reference")], figures, canvas.toElement()));
    const sourceCards = sources.map(({ name, canvas }) =>
      card("source", ["Source ", sources.length > 1 && isolated(name)], "", canvas.toElement()));
    return view?.kind === "matches" ? [modelCards, sourceCards] : [sourceCards, modelCards];
  }

  function draw() {
    const topic = topicAt(topics.indexOf(state.topic));
    const wanted = views.find(({ name }) => name === state.marks);
    const [, lacking] = [
      [topic.uncached, "The neural cache lacks these marks for this topic."],
      [differing[topics.indexOf(state.topic)], "These marks would not give the table's scores on this topic."],
    ].find(([names]) => names.some((name) => wanted?.measures.includes(name))) ?? [];
    const view = lacking ? undefined : wanted;
    const [scene, kind] = [sceneOf(topic, view), KINDS[view?.kind]];
    const own = kind?.paint(scene);
    const names = [state.measure, ...(view?.measures ?? [])];
    const shownMeasures = described.filter(({ name }) => names.includes(name));
    fill(find("#peers"), scene.chosen.map((one) => peerCard(one, shownMeasures)));
    fill(against, own ?? besideCards(scene));
    against.hidden = !against.childElementCount;
    find("#explorer").style.setProperty("--peers", scene.chosen.length);
    fill(find("#key"), lacking ?? kind?.key(scene), find(".columns .skipped") && make("span", { class: "skipped" }, "not scored"));
    find("#scus").hidden = view?.kind !== "verdicts";
    fill(find("#counting"), view && note(view.note), shownMeasures.map((measure) => note(explained(measure))));

    const select = find("select[name=model]");
    fill(select, option("", "All"), topic.models.map(({ name }) => option(name)));
    select.parentElement.hidden = view?.kind !== "matches" || topic.models.length < 2;
    for (const pane of findAll(".columns .scroll")) {
      const target = find(".pointed", pane) ?? find(".sought", pane);
      if (target) pane.scrollTop += topOf(target) - topOf(pane) - pane.clientHeight / 3;
    }
  }

  fill(find("select[name=topic]"), topics.map((name) => option(name)));
  for (const view of views) {
    const radio = make("input", { type: "radio", name: "marks", value: view.name, autocomplete: "off" });
    find("#views").append(make("label", {}, radio, make("span", {}, KINDS[view.kind].title(view))));
  }
  find("#views").hidden = !views.length;
  drawOn(["measure", "system", "other", "topic"], drawGaps);
  drawOn(["topic", "marks"], () => against.scrollTo(0, 0));
  drawOn(["measure", "system", "other", "topic", "marks", "model", "point", "query"], draw);
}
