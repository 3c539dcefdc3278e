const SECTIONS = {
  finding: startFinding,
  leaderboard: startLeaderboard,
  differences: startDifferences,
  length: startLength,
  explorer: startSummaries,
  worst: startWorst,
  found: startSearch,
  agreement: startAgreement,
};

startControls();
for (const [id, start] of Object.entries(SECTIONS)) {
  if (document.getElementById(id)) start();
}
redraw();
turnTo(state.section);
addEventListener("popstate", redraw);
addEventListener("pageshow", redraw);
