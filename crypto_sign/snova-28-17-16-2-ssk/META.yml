# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-28-17-16-2-ssk
type: signature
claimed-nist-level: 1
length-public-key: 9842
length-secret-key: 48
length-signature: 106
nistkat-sha256: "3e6f0dbe09cb4799b79c223763e0fce3704d79c03b828d72bc9ebb27a05426c3"
nistkat-sha256-10: "5ea5a08a56cbf36e75f567b34326acec0fe1e191e17a99330b75aa9faf099357"
nistkat-sha256-100: "4f364a97cc75d78b855767ad7b14aa8b81bff8ea4f2f28b791dbdfabd80a65aa"
mupq-testvectors-sha256: "2113a80ac8a9a673459e667ffa206ce57bc56d49977f2ec2f06899b14c03cbaa"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: below-level
  note: "Key recovery costs less than the claimed level. Round 2 raised v."
  source: "Ikematsu and Akiyama, ePrint 2024/096; Li and Ding, ePrint 2024/110; Nakamura, Tani and Furue, ePrint 2024/1374"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [7, 10]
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
