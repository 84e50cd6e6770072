- id: yarnsubmit-validate
  name: yarnsubmit validate
  description: Checks Yarnfiles, job files and profiles, offline.
  entry: yarnsubmit validate
  language: python
  files: (?i)(^|[/.-])(yarnfile(\.json)?|job\.ya?ml|yarnsubmit\.ya?ml)$
  require_serial: true
