/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef SNOVA_PARAMS_H
#define SNOVA_PARAMS_H

#define SNOVA_ROUND 2
#define SNOVA_V 56
#define SNOVA_O 25
#define SNOVA_L 2
#define SNOVA_R 2
#define SNOVA_M1 25
#define SNOVA_EXPANDED_KEY 0
#define SNOVA_SHAKE_STREAM 0
#define SNOVA_FIXED_SLOTS 1

#define SNOVA_NAMESPACE(name) pqv8_snova_r2_56_25_16_2_ssk_aarch64_##name

#endif
