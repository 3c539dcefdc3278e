"""The HTML report.

`writing` puts it together from a module for each section. The markup, style and scripts are in
`report/templates`.
"""
