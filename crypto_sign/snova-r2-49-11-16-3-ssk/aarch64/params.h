/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef SNOVA_PARAMS_H
#define SNOVA_PARAMS_H

#define SNOVA_ROUND 2
#define SNOVA_V 49
#define SNOVA_O 11
#define SNOVA_L 3
#define SNOVA_R 3
#define SNOVA_M1 11
#define SNOVA_EXPANDED_KEY 0
#define SNOVA_SHAKE_STREAM 0
#define SNOVA_FIXED_SLOTS 1

#define SNOVA_NAMESPACE(name) pqv8_snova_r2_49_11_16_3_ssk_aarch64_##name

#endif
