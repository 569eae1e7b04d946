- id: hookman-doctor
  name: hookman doctor
  description: Find broken Claude Code hooks
  entry: hookman doctor
  language: rust
  pass_filenames: false
  # A hook also breaks when a script elsewhere is edited, moved or deleted.
  always_run: true
  stages: [pre-commit, pre-push, manual]
