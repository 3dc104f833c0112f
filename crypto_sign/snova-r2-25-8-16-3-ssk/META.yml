# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-25-8-16-3-ssk
type: signature
claimed-nist-level: 1
length-public-key: 2320
length-secret-key: 48
length-signature: 165
nistkat-sha256: "6642f897a52e9e64942320023a857362cb4d7f8fcb590161f6997d05901012c4"
nistkat-sha256-10: "5c32a385e122bd7b4ba44ccd92d702a5bc80924fa6099199215ebdbc26bdee60"
nistkat-sha256-100: "2a0f055d4903d5b8392ffe3c6cdd2700ce3bfbad84db9fe80946974c04840530"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^110 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [5, 18]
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
