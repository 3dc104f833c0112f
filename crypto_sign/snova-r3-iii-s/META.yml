# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-iii-s
type: signature
claimed-nist-level: 3
length-public-key: 2032
length-secret-key: 96
length-signature: 456
nistkat-sha256: "aaa7107a2c89487ce0fa1467339dd34c381a6256623abef21a14519ca99b3840"
nistkat-sha256-10: "19952722975395460da0a7e18a5d9279eb1b8bda34db826dd06020b08cf03c37"
nistkat-rsp-sha256: "65abe02757e5c1f97847808137b7c4cd6efdcfadb66f0ab6bc1caaf641f09941"
nistkat-rsp-title: SNOVA_38_6_16_4_5_7_120
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [13, 51]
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
