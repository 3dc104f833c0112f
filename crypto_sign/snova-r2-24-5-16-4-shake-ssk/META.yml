# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-24-5-16-4-shake-ssk
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 48
length-signature: 248
nistkat-sha256: "40f943cbf34a57ebb3b5113f94c15c93a4e2d9b7deca02aef88a6ab2554da303"
nistkat-sha256-10: "77c2cef7d13a1df63069208d4fa008c4646d9bfbbc003c2ba59e12bf7b84650f"
nistkat-sha256-100: "e7342f429eeee11a6c692b0631f9341f50257ebbdf1615a306c94fed756f2845"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: weakened
  note: "The wedge attack takes an estimated 2^155 operations, still above level 1."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [5, 8]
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
