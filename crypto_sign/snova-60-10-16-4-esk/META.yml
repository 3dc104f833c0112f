# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-60-10-16-4-esk
type: signature
claimed-nist-level: 5
length-public-key: 8016
length-secret-key: 389360
length-signature: 576
nistkat-sha256: "2b8386d8c3a37fc1c615caac276756b7397333fc76bb8ed2e297a8869c9e41c2"
nistkat-sha256-10: "85df45bd2a39ddf61a752e7b81677bc22e206fbf312c79a139fcd8cfbbbd3021"
nistkat-sha256-100: "9782ab9256fbf3e737586ce94b0b44ef8c48276fbf010634939e2db9e4663db0"
mupq-testvectors-sha256: "cc5a95bbbb5edc1914344e7f2dbfa18150455b39c8cb70aa683dc8407872c023"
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
