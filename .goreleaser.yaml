# The archives of a release. docs/design.md has the steps.
version: 2
project_name: puzzled

builds:
  - &program
    id: puzzled
    main: ./server/cmd/puzzled
    binary: puzzled
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -X {{ .ModulePath }}/internal/version.stamped=v{{ .Version }}"]
  - <<: *program
    id: puzzle
    main: ./client/cmd/puzzle
    binary: puzzle

archives:
  - name_template: "puzzled_v{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, docs, examples, proto]

checksum:
  name_template: SHA256SUMS

# The changelog is written by hand, and nothing is uploaded.
changelog:
  disable: true
release:
  disable: true
