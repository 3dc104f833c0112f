# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-43-25-16-2-esk
type: signature
claimed-nist-level: 3
length-public-key: 31266
length-secret-key: 202180
length-signature: 152
nistkat-sha256: "890c394da587531a4e6d3474f619de798a92e5c4ec32b14b9077431befa5feca"
nistkat-sha256-10: "00d6f1feeefdac52db538be84e3c8b89f901b4d4f554eaeef68b4955db47a727"
nistkat-sha256-100: "cb774b63fb7430f4fe2d69e8309e1cfcaa864e29ed12e30dde001e69d1605c6e"
mupq-testvectors-sha256: "dfbaf181b233bae2e151c6e4105d74e430c4c2ae449d144dd9b56d0962c092dc"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: below-level
  note: "Key recovery costs less than the claimed level. Round 2 raised v."
  source: "Ikematsu and Akiyama, ePrint 2024/096; Li and Ding, ePrint 2024/110; Nakamura, Tani and Furue, ePrint 2024/1374"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [13, 23]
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
