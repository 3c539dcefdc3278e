"""The work of `evalkit pyramid`, and of `match_scus`: the pyramid package on users' files."""
