"""Studies of tables of scores: which system is better, and how well metrics and people agree.

`comparisons`, `correlations`, `metric_comparisons`, `regression` and `annotators` hold the public
functions. All that is in `stats` works on bare arrays.
"""
