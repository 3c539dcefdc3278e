"""The Perl script ROUGE-1.5.5, byte for byte.

A run goes through `flags`, `instances`, `counting`, `figures` and `printing`, in that order.
`home` makes the folder in which wrappers look for the script.
"""
