# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-75-33-16-2-esk
type: signature
claimed-nist-level: 5
length-public-key: 71890
length-secret-key: 704532
length-signature: 232
nistkat-sha256: "153a88945bbeb741778262bb128473656dd06eb65667da4ddbdc5487cf1a09d5"
nistkat-sha256-10: "29802b8c7dbf4628c360dbbb55e331e4a2497e5edd9daaffc584a54701327dac"
nistkat-sha256-100: "416db6b8f6656dc389f31be71298d3a7562998d2d5a1ac69fb8634d7c3cb9f0a"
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
