# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-28-17-16-2-esk
type: signature
claimed-nist-level: 1
length-public-key: 9842
length-secret-key: 60056
length-signature: 106
nistkat-sha256: "eb33a82a27045664ca3a7472559735844586f28260f2912a996f52125133f09f"
nistkat-sha256-10: "a7b34d99bc7811f102ae9dc3e2a71a5b2b917fcf299fbc5d65dfae49577909f9"
nistkat-sha256-100: "233d2b66ed76f0ccc8cbeb42073dc4b0567d6249517deb0dd1e41dce5f591c6d"
mupq-testvectors-sha256: "9b967eaf94987cecb7bcfae3ba39d019f9609eeb7073ebd56ebee0d8df15c8a9"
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
