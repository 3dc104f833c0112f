# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-25-8-16-3-esk
type: signature
claimed-nist-level: 1
length-public-key: 2320
length-secret-key: 38010
length-signature: 165
nistkat-sha256: "085bc3ce3ccd7678dcf78d6254bf2d07d6a888d05ec0316c341d748619494173"
nistkat-sha256-10: "ad9a8d9fef1257914fe4b739f8d19db55f0be87d9cdb5e209d73dd6b66b3f07c"
nistkat-sha256-100: "7036bd87839908373459b16bd09ab685a324778c1867ba5b88029b4cfb9378d4"
mupq-testvectors-sha256: "6530f8c8f7907fea0570158329213726f1130760578bce18bbf2013188abd6d0"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: weak-keys
  note: "Weak keys allow forgery. The designers stopped recommending rank 3 in August 2024."
  source: "Beullens, ePrint 2024/1297; the designers' official comment on NIST's pqc-forum"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [13, 41]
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
