# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-66-15-16-3-esk
type: signature
claimed-nist-level: 5
length-public-key: 15204
length-secret-key: 435423
length-signature: 381
nistkat-sha256: "fb3301ca3487568fb2ea8c92ee0ff882536977f7d0db8e6872269ce46d3a7d73"
nistkat-sha256-10: "bd89bfa333b99b1e0d9108489dc24c03ad2afe0ccc056c8fb1d287e5ed1f5250"
nistkat-sha256-100: "84bf7c37e4ec35d88b7e71e7d8bec8f165b92b553ae63072831ee30eb30eddea"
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
