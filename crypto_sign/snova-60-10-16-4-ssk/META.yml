# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-60-10-16-4-ssk
type: signature
claimed-nist-level: 5
length-public-key: 8016
length-secret-key: 48
length-signature: 576
nistkat-sha256: "b8abdddc0e74bfb278853d9af3cdb5fd26f66ecbcb293a91637faabcda946580"
nistkat-sha256-10: "ce4fff9f3fcb79e0f8c5ba9c96610580bacd47d5f8b6a122d7c31d32c18b5e07"
nistkat-sha256-100: "1e231de18ea52a13341b72b8b154aa915e589e6fa6602b06d56e2265001fc213"
mupq-testvectors-sha256: "6215dc31cd17b44ff51b87d1aa74e339ff118c4dd9dbb7f5f4d25e78605fd0ad"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: below-level
  note: "Forgery costs less than the claimed level. Round 2 changed the public map."
  source: "Cabarcas, Li, Verbel and Villanueva-Polanco, ePrint 2024/1770 (abstract)"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [0, 7]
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
