# Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit.
sources:
  - ../../snova/shared
  - ../../snova/aarch64
  - ../../snova/prepared/shared
  - ../../snova/prepared/aarch64
  - ../../snova_coefficients/round3-o3-l4-r8
  - ../../snova_coefficients/round3-o3-l4-r8-m5
kernels: ../../snova/probes/aarch64.c
