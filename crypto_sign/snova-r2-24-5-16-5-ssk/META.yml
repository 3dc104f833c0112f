# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-24-5-16-5-ssk
type: signature
claimed-nist-level: 3
length-public-key: 1579
length-secret-key: 48
length-signature: 379
nistkat-sha256: "162aa14ebb328cdfb2cc82a4803826045fffae5d4f9e3fb60059982be9920786"
nistkat-sha256-10: "61bb4d2953facbbf2680512f0bd6497c39c1726348574ff945bc82b9a47870f5"
nistkat-sha256-100: "5d4402e52819165f701d25f58fc2d40ec98cd2dc6ffeef80059adf21c66231a8"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^155 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [0, 17]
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
