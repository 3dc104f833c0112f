# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-75-33-16-2-ssk
type: signature
claimed-nist-level: 5
length-public-key: 71890
length-secret-key: 48
length-signature: 232
nistkat-sha256: "b9fba3450ee2af1926093cc83f2c357193f7b2b020a4411debeb9b2660f7032a"
nistkat-sha256-10: "4be3e11b45857d84867d8db8734f5b458ecaf65af6ca67d11999d3512835e22a"
nistkat-sha256-100: "41696cdef2611d757202d60d16a3c0fb70dcbb2790d6268654e17ecdc59afa5f"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^180 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [10, 21]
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
