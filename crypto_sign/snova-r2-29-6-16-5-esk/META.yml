# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r2-29-6-16-5-esk
type: signature
claimed-nist-level: 5
length-public-key: 2716
length-secret-key: 100398
length-signature: 454
nistkat-sha256: "500806a165d569e6a6391c2880dffe1ca49ef7e3b945f92fc4175161e9753de7"
nistkat-sha256-10: "2f8f4e648bc447555f4d489659c2cef3885ec26a49d311f2ced8d4e28364f259"
nistkat-sha256-100: "ac01ba7acb0817a69a22edd00e75d651b57a295b31e766f36623097c591dace5"
specification: "SNOVA, NIST additional signatures, round 2"
security:
  status: below-level
  note: "The wedge attack recovers the key in an estimated 2^181 operations."
  source: "Bros et al., ePrint 2026/237, as recorded in PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b"
groups: [snova, snova-r2]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [4, 8]
implementations:
  - name: ref
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
  - name: aarch64
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
