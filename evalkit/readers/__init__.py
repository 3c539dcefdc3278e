"""Files to campaigns, judgments and corpora. All path and format logic lives here."""
