site_name: mrpatterns
use_directory_urls: false
hooks: [docs/reference.py]
exclude_docs: |
  *.py
  __pycache__/
validation:
  anchors: warn
plugins:
  - search:
      # Quotes and brackets end a word. Search matches the beginnings of words: no stemmer.
      separator: '[\s\-,:!=\[\]()"''`/.]+'
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
markdown_extensions: [pymdownx.highlight, pymdownx.superfences, {toc: {permalink: true}}]
extra_css: [manual.css]
nav:
  - Start here: index.md
  - Learning: [jobs.md, watching.md, patterns.md, iterating.md, testing.md, architecture.md]
  - Everyday work:
      - dumps.md
      - files.md
      - formats.md
      - expressions.md
      - functions.md
      - recipes.md
      - errors.md
      - command-line.md
      - growing.md
      - workflows.md
  - Running at scale: [engine.md, clusters.md, stores.md, scaling.md, performance.md]
  - Reference:
      - Patterns:
          - reference/summarization.md
          - reference/filtering.md
          - reference/organization.md
          - reference/joins.md
          - reference/meta.md
      - API:
          - reference/mrcore.md
          - reference/plan.md
          - reference/plan-helpers.md
          - reference/stackexchange.md
      - row-xml.md
      - extending.md
      - hadoop.md
      - pipes.md
      - mrjob.md
      - pig.md
      - contributing.md
      - changelog.md
