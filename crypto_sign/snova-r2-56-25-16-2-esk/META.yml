# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-56-25-16-2-esk
type: signature
claimed-nist-level: 3
length-public-key: 31266
length-secret-key: 300848
length-signature: 178
nistkat-sha256: "0c7084ad6a60d8de8791911de2a820179a037364525bfd06e7847e4b7c40ea90"
nistkat-sha256-10: "1a06761fcff73c4f0644fc926e89acd95174a99ec191d1edadb91480111d7351"
nistkat-sha256-100: "c1674c6aacca45b4936f5d3194e7304b8428b7b6ce7c59781463669b78a2a0f2"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^140 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [31, 51]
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
