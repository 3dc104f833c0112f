/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef SNOVA_PARAMS_H
#define SNOVA_PARAMS_H

#define SNOVA_ROUND 2
#define SNOVA_V 66
#define SNOVA_O 15
#define SNOVA_L 3
#define SNOVA_R 3
#define SNOVA_M1 15
#define SNOVA_EXPANDED_KEY 1
#define SNOVA_SHAKE_STREAM 0
#define SNOVA_FIXED_SLOTS 1

#define SNOVA_NAMESPACE(name) pqv8_snova_r2_66_15_16_3_esk_aarch64_##name

#endif
