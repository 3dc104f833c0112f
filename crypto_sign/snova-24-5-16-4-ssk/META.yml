# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-24-5-16-4-ssk
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 48
length-signature: 248
nistkat-sha256: "a9da93bdf0f5b2c6c42f1fa746040a70745d114fe110085ca7d6830365245267"
nistkat-sha256-10: "29fd798b9935d11f570d0acaaa574d07bbe68e2bc6eb48eb6ba3767f42322862"
nistkat-sha256-100: "9845685b6d66ed6fe6d09978c7d0d4259d3371455680f09b1f9178fe42d76836"
mupq-testvectors-sha256: "01e9a5c3a4b401791075753e221ee6ae4afcd64b3579d4ff967b291daf282201"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: below-level
  note: "Forgery costs less than the claimed level. Round 2 changed the public map."
  source: "Cabarcas, Li, Verbel and Villanueva-Polanco, ePrint 2024/1770 (abstract)"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [10, 16]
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
  - name: aarch64-blockwise
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
