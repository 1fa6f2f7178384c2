packages:
  - packages/*
  - tooling/*
  - examples/*

# Tests and examples import any workspace package without declaring it.
# The layer check holds each package's source to its own manifest.
publicHoistPattern:
  - "@oc/*"

allowBuilds:
  core-js: false
  esbuild: false
  msw: false
  pnpm: false

minimumReleaseAgeExclude:
  - zod@4.7.4
