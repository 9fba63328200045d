title: Feature Scaling, Verified
author: the contributors to Feature Scaling, Verified
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", code, docs, tests, benchmarks, node_modules]

html:
  # The site's public address, such as https://example.org/book/. This is its only setting.
  baseurl: ""

repository:
  # Such as https://github.com/OWNER/NAME. It gives each notebook its Colab and Binder buttons.
  # After a change, run `make refresh`, which writes the address into the notebooks.
  url: ""
  branch: main

execute:
  # scalebook.site runs the notebooks, several at a time, and caches the runs.
  execute_notebooks: "off"
  stderr_output: warn

parse:
  myst_enable_extensions: [amsmath, colon_fence, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    author: The contributors
    targetname: feature-scaling-verified.tex

sphinx:
  recursive_update: true
  config:
    # The whole list, so that Jupyter Book's extensions for outside services stay out.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinx_copybutton
      - sphinx_exercise
      - sphinx-mathjax-offline
      - scalebook.site
      - scalebook.site.browser
      - scalebook.site.search
    language: en
    project: Feature Scaling, Verified
    myst_heading_anchors: 3
    exercise_style: solution_follow_exercise
    html_scaled_image_link: false
    html_theme_options:
      navbar_persistent: []
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
