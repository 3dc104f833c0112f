# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-49-11-16-3-ssk
type: signature
claimed-nist-level: 3
length-public-key: 6006
length-secret-key: 48
length-signature: 286
nistkat-sha256: "b4c07075d58221d431bfcdae390353af21edbbc64f2250b0e5ec9e7fc6c5609d"
nistkat-sha256-10: "bef617de13bbb5f9408768055a5b2de9345b9cf14301dd3c5e47b4dd460eccf2"
nistkat-sha256-100: "44b0909821acec6b41beea86c04b1679da2af034d03fcb1325b8964175a3f9ff"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: ok
  note: "No attack below the claimed level is recorded. Round 3 supersedes it."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [13, 18]
implementations:
  - name: ref
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
  - name: aarch64
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
