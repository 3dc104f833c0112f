# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-v-s-aes
type: signature
claimed-nist-level: 5
length-public-key: 2716
length-secret-key: 96
length-signature: 591
nistkat-sha256: "4210e5701cce2dae12f7a6d9764fff71644884b26f796bcf386a5b05ff079469"
nistkat-sha256-10: "409f57e1118f1b88c46cf1dc6e12c348a39519e2a2213ff5b6c937cbbc4bae8a"
nistkat-rsp-sha256: "b70620ef12ee051fc8a0258a9585534006c6bc5391da2af3a3882ca259c22c48"
nistkat-rsp-title: SNOVA_40_6_16_5_5_6_150_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [24, 25]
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
