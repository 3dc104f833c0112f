# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-i-s
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 96
length-signature: 272
nistkat-sha256: "cf24c9531a7bcd91782963cbeb6d2629dc009f51d08836513ef2e94f0ffd17ff"
nistkat-sha256-10: "e0841f19ee96bc0c9605a4bd81e887e0428578a69d7fc294243ebd812ae86bf1"
nistkat-rsp-sha256: "ff8b354f313c0f967b52eaa8e3e48a07e95c0d376ad995bd4eb12b28a32a1495"
nistkat-rsp-title: SNOVA_27_5_16_4_4_5_80
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [4, 8]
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
