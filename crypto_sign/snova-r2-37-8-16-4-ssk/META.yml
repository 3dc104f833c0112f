# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-37-8-16-4-ssk
type: signature
claimed-nist-level: 3
length-public-key: 4112
length-secret-key: 48
length-signature: 376
nistkat-sha256: "dc719f691b8e814850714ec23fcdd7103c30236bb22f7667f3ad1746871b5eaa"
nistkat-sha256-10: "52197b0eaec27974a805b94a9608e0d67194a197564fa797b0dd721247d42b3a"
nistkat-sha256-100: "dce9fb246004297a2f8906a6a2478b050138c4cfc9f8381a7cfe78d58e5ba108"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: weakened
  note: "The wedge attack takes an estimated 2^214 operations, still above level 3."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [1, 4]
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
