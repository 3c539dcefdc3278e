"""The ROUGE engine: terms in, counts out, and no I/O.

`engine.count` counts a batch in arrays, and `single` one short pair in Python integers, where
NumPy's cost for each call would outweigh the work. `pooling` turns counts from either into scores.
"""
