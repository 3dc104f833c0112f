# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-66-15-16-3-ssk
type: signature
claimed-nist-level: 5
length-public-key: 15204
length-secret-key: 48
length-signature: 381
nistkat-sha256: "67e6b9076fff7f7904f9e41ccfb6d9ce20a3965739e77f2f511db889bbccdf50"
nistkat-sha256-10: "3fb51e458b956c74c1a14ce9a9f1770ddf5772158a5a64486aaf99d94c0bb6de"
nistkat-sha256-100: "c2a5149ca238058aba1dac916aa347a7c520f3e4d69be11ee2bcbee2ae29b117"
mupq-testvectors-sha256: "38cd093834eae492834ddefb042986d95667af0c221f490a394c85fd19cca0ae"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: weak-keys
  note: "Weak keys allow forgery. The designers stopped recommending rank 3 in August 2024."
  source: "Beullens, ePrint 2024/1297; the designers' official comment on NIST's pqc-forum"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [9, 15]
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
