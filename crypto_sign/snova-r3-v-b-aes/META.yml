# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-v-b-aes
type: signature
claimed-nist-level: 5
length-public-key: 1891
length-secret-key: 96
length-signature: 691
nistkat-sha256: "8f2db84efe07d66394c00672d3d0cb818d500a270c2389a182de6c40d2e652f2"
nistkat-sha256-10: "f2c26c6063f603f304240d9b0dc74c6907d5a14d6f7b4ec33f4b032e8837d072"
nistkat-rsp-sha256: "710b5932e1d186a7aa55c31bfe1d6ca2c9803df0018a9524777db052cf93521c"
nistkat-rsp-title: SNOVA_40_5_16_5_6_6_150_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [3, 42]
implementations:
  - name: ref
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys]
  - name: aarch64
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time, prepared-keys]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
