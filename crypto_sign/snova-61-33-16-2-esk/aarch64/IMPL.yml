# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
sources:
  - ../../snova/shared
  - ../../snova/aarch64
kernels: ../../snova/probes/aarch64.c
