# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-24-5-16-4-shake-esk
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 36848
length-signature: 248
nistkat-sha256: "5b7cb908641e564f41f27fd69d53fb8eff263d038afd2964fad57af82b291eba"
nistkat-sha256-10: "6ec4ae88d19a531dfe3a0ff2a57ce5ce1a803f740bf7906c26314c8072781b97"
nistkat-sha256-100: "b6c92573a1bc0bb96cf46feb222fe8bb0d4f5004a6a1c3786bcbe48381fdc310"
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
