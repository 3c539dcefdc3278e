site_name: evalkit
site_description: Evaluate text summaries
theme:
  name: readthedocs
  highlightjs: false # the site fetches nothing
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            preload_modules: [evalkit, pyramid, summarizers]
            separate_signature: true
            show_root_heading: true
            show_source: false
markdown_extensions:
  - l2m4m:LaTeX2MathMLExtension # formulas as MathML
  - pymdownx.highlight: { noclasses: true }
  - pymdownx.superfences
  - toc: { permalink: true }
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - Guides:
      - guides/compare-llms.md
      - guides/faithfulness.md
      - guides/published-rouge.md
      - guides/test-a-metric.md
      - guides/pyramid-evaluation.md
      - guides/own-metric.md
      - guides/choosing-a-metric.md
  - Commands:
      - commands/score.md
      - commands/compare.md
      - commands/correlate.md
      - commands/agreement.md
      - commands/explain.md
      - commands/report.md
      - commands/plot.md
      - commands/pyramid.md
      - commands/align.md
      - commands/summarize.md
      - commands/rouge155.md
  - Metrics:
      - metrics/rouge.md
      - metrics/basic-elements.md
      - metrics/pyramid.md
      - metrics/sempan.md
      - metrics/bertscore.md
      - metrics/faithfulness.md
      - metrics/descriptive.md
  - Reference:
      - inputs.md
      - text.md
      - languages.md
      - checkpoints.md
      - summarizers.md
      - api.md
      - figures.md
      - design.md
      - credits.md
