# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-iii-s-aes
type: signature
claimed-nist-level: 3
length-public-key: 2032
length-secret-key: 96
length-signature: 456
nistkat-sha256: "866b1ffdb5ab9d947a3efe620b74f9b7b9ca367a253ddacb9e677ed4e6753321"
nistkat-sha256-10: "59b31f0e1e29626b01c8338b27fee01bc1afc56fc5dfecb08b4352a88608f48c"
nistkat-rsp-sha256: "1120f220f9566e26f3136e055198eea07ffecba974839135f4f1aee82d75e178"
nistkat-rsp-title: SNOVA_38_6_16_4_5_7_120_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [8, 21]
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
