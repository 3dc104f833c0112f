/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef SNOVA_PARAMS_H
#define SNOVA_PARAMS_H

#define SNOVA_ROUND 3
#define SNOVA_V 38
#define SNOVA_O 5
#define SNOVA_L 4
#define SNOVA_R 6
#define SNOVA_M1 7
#define SNOVA_EXPANDED_KEY 0
#define SNOVA_SHAKE_STREAM 1
#define SNOVA_FIXED_SLOTS 1

#define SNOVA_NAMESPACE(name) pqv8_snova_r3_iii_b_aarch64_##name

#endif
