# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-r3-i-b
type: signature
claimed-nist-level: 1
length-public-key: 656
length-secret-key: 96
length-signature: 388
nistkat-sha256: "8811d4215b528a740fbbd53b175bb55a68eb2cbf4c3753723dc08c79404095c3"
nistkat-sha256-10: "2750590a9eb6a2264c15a041b056af54df01d6d87a9a3cf70bdf03299562fbef"
nistkat-rsp-sha256: "f652146b9ed7d759f48b0beeb29ccddad985e163791545edb6a4f948427f3c4f"
nistkat-rsp-title: SNOVA_27_4_16_4_6_5_96
specification: "SNOVA 3.0 and 3.1, NIST additional signatures, round 3"
security:
  status: ok
  note: "No attack below the claimed level is recorded."
  source: "PQShield/nist-sigs-zoo, data/schemes/SNOVA.yaml at d825357b; M.-J. Saarinen's review reports on SNOVA, October and November 2026"
groups: [snova, snova-r3]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [3, 8]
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
