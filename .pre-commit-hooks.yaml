- id: astgate
  name: astgate
  description: Check Python files and notebooks against the astgate policy.
  language: golang
  entry: astgate check
  # Ends the flags, so that no file's name is taken for one.
  args: [--]
  types_or: [python, pyi, jupyter]
  require_serial: true
