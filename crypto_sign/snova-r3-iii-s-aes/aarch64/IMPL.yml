# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
sources:
  - ../../snova/shared
  - ../../snova/aarch64
  - ../../snova/prepared/shared
  - ../../snova/prepared/aarch64
  - ../../snova_coefficients/round3-o6-l4-r5
  - ../../snova_coefficients/round3-o6-l4-r5-m7
kernels: ../../snova/probes/aarch64.c
