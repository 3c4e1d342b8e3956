- insert:
    - id: stream-guard
      name: dsh-stream-guard
