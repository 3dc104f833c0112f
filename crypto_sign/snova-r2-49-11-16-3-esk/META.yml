# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-49-11-16-3-esk
type: signature
claimed-nist-level: 3
length-public-key: 6006
length-secret-key: 177060
length-signature: 286
nistkat-sha256: "ebc4edac47938b1a67979f973446007dbce0f876e0f78e3094c94e0c38308ffe"
nistkat-sha256-10: "bb4a4e711afedc699d193ff91719eea259a67a2e974919f3464b438a796a12e3"
nistkat-sha256-100: "09ecd03d57fcf59a37f7430d1e86152d2970e90950a1d6f72f94e2035eb015e6"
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
