"""Plots, on matplotlib.

`charts` holds the public functions, which take tables; `drawing` draws what they work out.
"""
