# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-24-5-16-4-esk
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 34160
length-signature: 248
nistkat-sha256: "2779611138c98f311f4462952658b53bf1f012bf1f1dfb733ad5ab32d64531ab"
nistkat-sha256-10: "60d26406bcd96db1b3ed23f71fc3b13e165886d58ca88e180f249228c8f28b4c"
nistkat-sha256-100: "55b25d64d28f001657ec18d6acf6d6100ff4a60dc20495a6df97ecc62ea2a255"
mupq-testvectors-sha256: "c83c8f74771f5073b870a5d1fc16aee92d84aaaec66f26ff13d30986c5430cb6"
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
