# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-61-33-16-2-esk
type: signature
claimed-nist-level: 5
length-public-key: 71890
length-secret-key: 515408
length-signature: 204
nistkat-sha256: "e8797fcf06f138ca7072f710c622b4ec7da367fea41a0e84973f293ae6b3855c"
nistkat-sha256-10: "02fc2af38d24f7a75f075d2e1cace3317e6162919da76f73f77a60c2ef466fe8"
nistkat-sha256-100: "2314a2e23da9e675a7e9bc9a8b628def727df204ac0780dc7c1bf39976fc6719"
mupq-testvectors-sha256: "60737cf66b9f071cc68dd75a1dff6e54185f935189537452a6655b0101430e5d"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: below-level
  note: "Key recovery costs less than the claimed level. Round 2 raised v."
  source: "Ikematsu and Akiyama, ePrint 2024/096; Li and Ding, ePrint 2024/110; Nakamura, Tani and Furue, ePrint 2024/1374"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [23, 41]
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
