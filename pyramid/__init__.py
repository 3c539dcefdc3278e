"""The pyramid method: SCUs, DUCView's files, manual scores, AutoPan, SoftPan, built pyramids.

This package opens no input file and has no tokenizer: it is handed XML elements, and text with
its tokens. Users reach it through `evalkit`.
"""
