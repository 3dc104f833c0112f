# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-v-k
type: signature
claimed-nist-level: 5
length-public-key: 1216
length-secret-key: 96
length-signature: 896
nistkat-sha256: "c950111bf45fff0d6d23ad737ac37f5bf67e4dd0557153d677c4941a4a337566"
nistkat-sha256-10: "ee60d2b41689dd49db6235222f6681b5e00a204d9b72666abc3ff904ca1c720c"
nistkat-rsp-sha256: "6debe0b14e8aff9a074ba223d4482381235eb447287ecb8326eb124958ac1e50"
nistkat-rsp-title: SNOVA_40_4_16_5_8_6_160
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [2, 87]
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
