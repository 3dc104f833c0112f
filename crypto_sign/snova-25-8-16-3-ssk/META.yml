# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-25-8-16-3-ssk
type: signature
claimed-nist-level: 1
length-public-key: 2320
length-secret-key: 48
length-signature: 165
nistkat-sha256: "d08bf751d44971c5c8c0de717e3fa454cff606b022b712842e38db9bded9175f"
nistkat-sha256-10: "311d27ae14965f601aaf8e1788b60b240c56b70d8e278fe75d7b732bd64c2605"
nistkat-sha256-100: "717ce5a5052349d5e3f5045b5e940aabf5ec0672699c2b57c12d40503bdddacf"
mupq-testvectors-sha256: "8a2de8451f56e2ee20dd478a1cfdd05fbe77a2842ee0f174cdf588193629d3e8"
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
