# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-iii-b-aes
type: signature
claimed-nist-level: 3
length-public-key: 1416
length-secret-key: 96
length-signature: 532
nistkat-sha256: "f14fdcae1608c387043f5534937d6f39f61926fd18694be79c0039d12649847f"
nistkat-sha256-10: "c8cc6010cc09fd8e3a1ee5592b807694c4ce84e2bfe8f80558daec9b9c7fba84"
nistkat-rsp-sha256: "22a8ec97ff49ce5dd0948197a2cf970d639c95fcbdf66d9550865bd4c1eb86f9"
nistkat-rsp-title: SNOVA_38_5_16_4_6_7_120_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [4, 18]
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
