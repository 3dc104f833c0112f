# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
sources:
  - ../../snova/shared
  - ../../snova/aarch64
  - ../../snova_coefficients/round2-o15-l3-r3
  - ../../snova_coefficients/round2-o15-l3-r3-m15
kernels: ../../snova/probes/aarch64.c
