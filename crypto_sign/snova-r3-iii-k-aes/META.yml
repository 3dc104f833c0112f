# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-iii-k-aes
type: signature
claimed-nist-level: 3
length-public-key: 912
length-secret-key: 96
length-signature: 688
nistkat-sha256: "9649484bad37939f25ac6e1efe8379d0a1f6530391d6310425af099462e5052c"
nistkat-sha256-10: "a7a7139a94161ba994ab73d4246970dd3826970904326830afe60946decc78b3"
nistkat-rsp-sha256: "0a484a365dc1fe6957f18bcf7223aeb8a9aebc648c47f92b923829b6cdf5e38b"
nistkat-rsp-title: SNOVA_38_4_16_4_8_7_128_AES
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [8, 15]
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
