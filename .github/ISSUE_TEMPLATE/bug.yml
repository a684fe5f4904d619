name: Something doesn't work
description: The bar is missing or wrong, or a command fails.
body:
  - type: textarea
    id: problem
    attributes:
      label: What happened?
      description: Say what you did, what you saw, and what you expected. A screenshot helps if the bar looks wrong.
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The doctor's report
      description: >-
        Paste the output of `agy-glance doctor --report`, which leaves out anything personal. If you installed the
        plugin, run `node "$HOME/.gemini/config/plugins/agy-glance/bin/agy-glance.js" doctor --report`. If that fails too,
        paste its message and the output of `node --version` and `npm --version`.
    validations:
      required: true
  - type: input
    id: terminal
    attributes:
      label: Your terminal and font
      placeholder: Windows Terminal, Cascadia Code
