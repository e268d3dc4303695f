version: "2"
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        # The solver core knows nothing of protobuf, gRPC, files or terminals.
        core:
          list-mode: strict
          files: ["**/internal/puzzle/*/solver/**", "**/internal/search/**", "**/internal/input/**", "!$test", "!**/steinertest/**"]
          allow:
            - bytes
            - cmp
            - container
            - context
            - encoding/binary
            - errors
            - fmt
            - hash
            - iter
            - maps
            - math
            - regexp
            - runtime
            - slices
            - sort
            - strconv
            - strings
            - sync
            - time
            - unicode
            - github.com/puzzled/puzzled/internal/input
            - github.com/puzzled/puzzled/internal/puzzle/pinball/solver/
            - github.com/puzzled/puzzled/internal/puzzle/walls/solver/
            - github.com/puzzled/puzzled/internal/search
        # Imports point down: cli and server, catalog, each puzzle, puzzle, then these.
        generic:
          list-mode: lax
          files: ["**/internal/contest/**", "**/internal/task/**", "**/internal/serve/**", "!$test"]
          deny:
            - pkg: github.com/puzzled/puzzled/internal/puzzle
              desc: generic code knows no puzzle
            - pkg: github.com/puzzled/puzzled/internal/catalog
              desc: generic code knows no puzzle
        stress:
          list-mode: lax
          files: ["**/internal/stress/**", "!$test"]
          deny:
            - pkg: github.com/puzzled/puzzled/gen
              desc: stress works on any problem, and knows nothing of the service
            - pkg: github.com/puzzled/puzzled/internal/puzzle
              desc: stress works on any problem, and knows no puzzle
        # The server links no SDK.
        service:
          list-mode: lax
          files: ["**/server/*.go", "**/internal/catalog/**", "**/internal/puzzle/**", "**/internal/serve/**", "**/internal/task/**", "!$test"]
          deny:
            - pkg: github.com/puzzled/puzzled/client
              desc: the service must not depend on its own SDK
        # Of this module, the SDK imports only the generated code.
        sdk:
          list-mode: lax
          files: ["**/client/*.go", "!$test"]
          deny:
            - pkg: github.com/puzzled/puzzled/internal
              desc: callers of the SDK should not link the service
            - pkg: github.com/puzzled/puzzled/server
              desc: callers of the SDK should not link the service
  exclusions:
    generated: strict
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/puzzled/puzzled]
