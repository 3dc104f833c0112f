# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-49-11-16-3-ssk
type: signature
claimed-nist-level: 3
length-public-key: 6006
length-secret-key: 48
length-signature: 286
nistkat-sha256: "adf9cd31141ec9c6f99c02c2de8fed423a81fb6014d2aa46a731734a18705dae"
nistkat-sha256-10: "0807f2553dabd0aa6ac697f8cfe7a9a7e6ea745098a1f2bcb94cf2308ec4347e"
nistkat-sha256-100: "870d96d11c7dda5490f32ae964a338670e0e450a869f485050d468e5e675de91"
mupq-testvectors-sha256: "4b5b322eeabfa3c406c00a7d93d9695dddd81f02dd02dde657c8747b284d223b"
specification: "SNOVA, NIST additional signatures, round 1"
security:
  status: weak-keys
  note: "Weak keys allow forgery. The designers stopped recommending rank 3 in August 2024."
  source: "Beullens, ePrint 2024/1297; the designers' official comment on NIST's pqc-forum"
groups: [snova, snova-r1]
constant-time-check:
  public-random-bytes: {keypair: 16, sign: 16}
  attempt: xof_vinegar
  retrying-secrets: [61, 63]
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
  - name: aarch64-blockwise
    version: pqv8
    claims: [detached-api, unaligned-buffers, overlapping-buffers, randombytes-failure, thread-safe, no-heap, wipes-secrets, constant-time]
    supported_platforms:
      - architecture: arm_8
        operating_systems: [Linux, Darwin]
        required_flags: [asimd]
