# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
name: snova-49-11-16-3-esk
type: signature
claimed-nist-level: 3
length-public-key: 6006
length-secret-key: 174846
length-signature: 286
nistkat-sha256: "3908bc99fbe5ec8f8446e83672d190fe9113d0a9a2bbc56ab67688d32869a1ec"
nistkat-sha256-10: "30abc8c4c5bb1c4364b16089d08e140dfad8e3ee939f4b7e16d97278583191c6"
nistkat-sha256-100: "13e0d47dcc41fefc4b1279c10a7f2a41497fb60bce0660d16057b626c768d1e9"
mupq-testvectors-sha256: "f8fcccac528b6deac78c917a59970af3d952cb6e78f36fb1b25bf9f59612c318"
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
