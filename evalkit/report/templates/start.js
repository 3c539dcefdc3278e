startLeaderboard();
startDifferences(find("#explorer") && startSummaries());
if (find("#agreement")) startAgreement();
setColumn(data.leader);
