# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-v-k-aes
type: signature
claimed-nist-level: 5
length-public-key: 1216
length-secret-key: 96
length-signature: 896
nistkat-sha256: "06c03a2e7ef69f1c2a035796d6eba12b34da16faedebbe31ea9df4f14b23bc63"
nistkat-sha256-10: "67479e970bbcd70d0b5c61750cbe8b120c94c0973d4bbb3e54ea2772ead1150a"
nistkat-rsp-sha256: "ffb5792f49262bc4b6940c648f0db7eadde832e1db4d8beff952658cdd5c27ff"
nistkat-rsp-title: SNOVA_40_4_16_5_8_6_160_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [5, 34]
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
