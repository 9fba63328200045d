- id: scalebook-check
  name: scalebook check
  description: Check each step of the derivations in LaTeX files.
  entry: scalebook check
  language: python
  files: \.tex$
  require_serial: true  # the command starts its own processes
