# Builds a release: the command for each system, with the browser's engine in it. CONTRIBUTING.md says how to try it.
version: 2
project_name: rellab

before:
  hooks:
    - go run ./lab/site/internal/prebuild

builds:
  - main: ./cmd/rellab
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    tags: [release]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - src: lab/site/prebuilt/LICENSES.txt
        strip_parent: true
      - src: lab/web/assets/licenses.txt
        dst: LICENSES-of-the-page.txt

changelog:
  disable: true

release:
  github:
    owner: rellab-db
    name: rellab
  prerelease: auto
  header: See [the changelog](https://github.com/rellab-db/rellab/blob/{{ .Tag }}/CHANGELOG.md).
