# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-i-k
type: signature
claimed-nist-level: 1
length-public-key: 376
length-secret-key: 96
length-signature: 528
nistkat-sha256: "316b8ec31efe59c9b83ba4ed3b746322f8a8ad6ec9a246de228fbe5e8fd7d9b4"
nistkat-sha256-10: "919b7d72be2b5d9a9709ccbc01f3f50d822d710441040befe9de802f347a4403"
nistkat-rsp-sha256: "e0597f4c234a495d5d775d1800e44928c3d98599a9ea2ae67afd5ccd8c16f971"
nistkat-rsp-title: SNOVA_29_3_16_4_8_5_96
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [15, 16]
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
