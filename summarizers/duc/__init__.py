"""The query-focused summarisers of DUC news, and the DUC corpus."""
