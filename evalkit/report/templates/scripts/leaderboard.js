// The finding and the leaderboard. Python wrote both for the leading measure.

function startFinding() {
  drawOn(["measure"], () => {
    for (const one of findAll("#finding [data-measure]")) {
      one.hidden = (one.dataset.measure === state.measure) === one.matches("li");
    }
  });
}

function startLeaderboard() {
  const board = find("#board");
  const rows = new Map(findAll("tr[data-system]", board).map((row) => [Number(row.dataset.system), row]));

  function sort() {
    const measure = chosenMeasure();
    const [byName, reversed] = [state.sort.startsWith("name"), state.sort.endsWith("reversed")];
    for (const body of board.tBodies) {
      const systems = measure.groups[body.dataset.group].filter((system) => rows.has(system));
      if (byName) systems.sort((a, b) => a - b);
      if (reversed) systems.reverse();
      body.append(...systems.map((system) => rows.get(system)));
      body.hidden = !systems.length;
    }
    for (const [system, row] of rows) {
      for (const name of ["rank", "beats", "topics"]) {
        find(`td.${name}`, row)?.replaceChildren(find("td.current", row).dataset[name]);
      }
    }
    for (const head of findAll("thead th:has(button)", board)) {
      const { measure: name } = head.dataset;
      const sorts = name === undefined ? byName : !byName && name === measure.name;
      const ascends = (byName || measure.direction < 0) !== reversed;
      head.ariaSort = sorts ? (ascends ? "ascending" : "descending") : null;
      const turned = sorts && !reversed;
      const changes = name === undefined
        ? { sort: turned ? "name-reversed" : "name" }
        : { measure: name, sort: turned ? "reversed" : "best" };
      dress(find("button", head), goes(changes));
    }
  }

  function showColumns() {
    for (const one of findAll("#leaderboard [data-measure]")) {
      const { name, label } = measures.get(one.dataset.measure);
      one.hidden = data.parts.includes(label) && ![label, "all"].includes(state.part);
      one.classList.toggle("current", name === state.measure);
    }
    // Intervals go under their means where a row would not fit, and the sorted column stays in view.
    const frame = board.parentElement;
    board.classList.remove("stacked");
    board.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
    const [head, edge] = [find("th.current", board), frame].map((one) => one.getBoundingClientRect());
    if (head.right > edge.right || head.left < edge.left + edge.width / 2) frame.scrollLeft += head.right - edge.right;
  }

  drawOn(["measure", "part"], showColumns);
  drawOn(["measure", "sort"], sort);

  // Going from F to recall keeps the metric, and the marks that were chosen.
  find("#parts")?.addEventListener("input", ({ target: { value: part } }) => {
    const { name, group, label } = chosenMeasure();
    const labelled = data.measures.filter((one) => one.label === part && data.parts.includes(label));
    const next = labelled.find((one) => one.group === group) ?? labelled[0];
    go({ section: "leaderboard", measure: next?.name ?? name, part });
  });
}
