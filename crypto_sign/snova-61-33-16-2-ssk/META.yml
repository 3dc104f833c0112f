# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-61-33-16-2-ssk
type: signature
claimed-nist-level: 5
length-public-key: 71890
length-secret-key: 48
length-signature: 204
nistkat-sha256: "e1c4ecb0113de20f85d595b3bb90569e43731ba797ede3bb2c70a7560e048684"
nistkat-sha256-10: "0221585d62818ec8378717961a6fa7df22e236688621ee1fc41efde0c6f3e2aa"
nistkat-sha256-100: "1df21d9fcc3aaf250c6d7132e5a8ef0269b84182a21cc45242018fee581ae424"
mupq-testvectors-sha256: "d3f6a28c257cea740bd1f5218eed58e7190527d5d6a9fc99a3dd9f20b6989afe"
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
