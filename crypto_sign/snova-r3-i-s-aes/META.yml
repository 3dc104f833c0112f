# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-i-s-aes
type: signature
claimed-nist-level: 1
length-public-key: 1016
length-secret-key: 96
length-signature: 272
nistkat-sha256: "5b72fa17637db16f7c0d8f83e775736dbb0d6bbf86ebd685e8c02acff91c7f4c"
nistkat-sha256-10: "f4b1a5cee252a67bbd0e63eeec13a50d258a8a10566f8dd54a71f5ec9730ec56"
nistkat-rsp-sha256: "f34e0c11374fd4bd173e394731353569249aa0a9fbe377f3090eaee3dd3cdd03"
nistkat-rsp-title: SNOVA_27_5_16_4_4_5_80_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [13, 22]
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
