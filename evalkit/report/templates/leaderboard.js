// Sorting the leaderboard, and choosing among the grids of correlations.

function startLeaderboard() {
  const board = find("#board");
  const heads = findAll("thead th[data-column]", board);
  const nameHead = find("thead th.name", board);
  const cellOf = (row) => find(`td[data-column="${currentColumn}"]`, row);

  function sortBy(head, direction) {
    for (const other of [nameHead, ...heads]) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", direction);
    const sign = direction === "ascending" ? 1 : -1;
    const key = (row) => Number(head === nameHead ? row.dataset.system : cellOf(row).dataset.mean);
    for (const body of board.tBodies) {
      const rows = findAll("tr[data-system]", body).map((row) => [key(row), row]);
      // Rows without a score go last either way.
      rows.sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || sign * (a - b) || 0);
      body.append(...rows.map(([, row]) => row));
    }
  }

  function showColumns() {
    const part = chosen("part") ?? "all";
    for (const cell of findAll("[data-column]", board)) {
      const column = Number(cell.dataset.column);
      const own = heads[column].dataset.part;
      cell.hidden = own !== "" && part !== "all" && own !== part;
      cell.classList.toggle("current", column === currentColumn);
    }
    fit();
  }

  // Intervals go under their means where a row would not fit, and the sorted column stays in view.
  function fit() {
    const frame = board.parentElement;
    board.classList.remove("stacked");
    board.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
    const [head, edge] = [heads[currentColumn], frame].map((one) => one.getBoundingClientRect());
    if (head.right > edge.right || head.left < edge.left) frame.scrollLeft += head.right - edge.right;
  }
  matchMedia("(max-width: 1000px)").addEventListener("change", fit);

  document.addEventListener("measure", () => {
    const head = heads[currentColumn];
    if (head.dataset.part && find("#parts") && chosen("part") !== "all") {
      find(`#parts input[value=${head.dataset.part}]`).checked = true;
    }
    showColumns();
    sortBy(head, "descending");
    for (const row of findAll("tr[data-system]", board)) {
      for (const name of ["rank", "beats", "topics"]) {
        find(`td.${name}`, row)?.replaceChildren(cellOf(row).dataset[name]);
      }
    }
  });

  for (const [column, head] of heads.entries()) {
    find("button", head).addEventListener("click", () => {
      if (head.getAttribute("aria-sort") === "descending") sortBy(head, "ascending");
      else setColumn(column);
    });
  }
  find("button", nameHead).addEventListener("click", () => {
    const again = nameHead.getAttribute("aria-sort") === "ascending";
    sortBy(nameHead, again ? "descending" : "ascending");
  });

  // Going from F to recall keeps the metric: rouge-2-f gives way to rouge-2-r.
  find("#parts")?.addEventListener("change", () => {
    showColumns();
    if (!heads[currentColumn].hidden) return;
    const metricOf = (column) => data.columns[column].measure.slice(0, -2);
    const shown = [...heads.keys()].filter((column) => !heads[column].hidden);
    setColumn(shown.find((column) => metricOf(column) === metricOf(currentColumn)) ?? shown[0]);
  });
}

function startAgreement() {
  function show() {
    for (const grid of findAll(".grid")) {
      grid.hidden = ["level", "method"].some((name) => grid.dataset[name] !== chosen(name));
    }
  }
  find("#agreement").addEventListener("change", show);
  show();
}
