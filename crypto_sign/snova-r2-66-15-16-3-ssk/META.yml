# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-66-15-16-3-ssk
type: signature
claimed-nist-level: 5
length-public-key: 15204
length-secret-key: 48
length-signature: 381
nistkat-sha256: "2c5bc1c0b7e92c09c9b15cd8e84b4028dd458183f6b7ef269b688d0b6c5f42d8"
nistkat-sha256-10: "34df15ac7cafdfa52237f6abdad41869845384a45f5db9839e9d74a999bf417f"
nistkat-sha256-100: "3977c3fb671e84b12be99bda69a66d598e66915729d4f61cd1a718799e9473fc"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: ok
  note: "No attack below the claimed level is recorded. Round 3 supersedes it."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [34, 61]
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
