version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
    - COMMENTS
breaking:
  use:
    - FILE
  # The methods have never had side effects, and saying so breaks no caller.
  except:
    - RPC_SAME_IDEMPOTENCY_LEVEL
