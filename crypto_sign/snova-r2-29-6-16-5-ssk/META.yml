# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-29-6-16-5-ssk
type: signature
claimed-nist-level: 5
length-public-key: 2716
length-secret-key: 48
length-signature: 454
nistkat-sha256: "cc2503dd8fdec3b0e78c669167f3a54322faf161a5cf9fd13a6eb95966def462"
nistkat-sha256-10: "b64471c01c04f70156b58dd17934b11ef57f532446e13af929adb5da12ea6340"
nistkat-sha256-100: "f739594b4b945a6796adc21c6163fc57929e1886c40ac955c4d3d2979291df37"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^181 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [4, 8]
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
