# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-43-25-16-2-ssk
type: signature
claimed-nist-level: 3
length-public-key: 31266
length-secret-key: 48
length-signature: 152
nistkat-sha256: "bc0b1de313e242a108671df7df69f86f373141b66578444e44c24c703d979130"
nistkat-sha256-10: "9df7758445c77af3c59bbb9da7fba98e5eb40449e4d1bbdd674d79f79734b341"
nistkat-sha256-100: "f083b95c7c0a77aea0c1a69defc239e5e536bd9f7834266c82296f2da75d4a48"
mupq-testvectors-sha256: "f7794c802fe74118994cee9adf0e00a0633cb0b83fa16aadf3164c87d7b8aafc"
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
