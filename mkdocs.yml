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
nav:
  - index.md
  - Patterns:
      - patterns.md
      - recipes.md
      - reference/summarization.md
      - reference/filtering.md
      - reference/organization.md
      - reference/joins.md
      - reference/meta.md
  - Data: [dumps.md, expressions.md, files.md, stores.md, growing.md, formats.md, row-xml.md]
  - Running: [engine.md, watching.md, functions.md, jobs.md, errors.md, iterating.md, workflows.md, clusters.md, scaling.md, command-line.md, hadoop.md, pipes.md, mrjob.md, pig.md, performance.md]
  - Extending: [architecture.md, testing.md, extending.md]
  - Reference:
      - reference/mrcore.md
      - reference/plan.md
      - reference/plan-helpers.md
      - reference/stackexchange.md
      - changelog.md
