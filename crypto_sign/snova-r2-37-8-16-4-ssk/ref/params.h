/* Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit. */
#ifndef SNOVA_PARAMS_H
#define SNOVA_PARAMS_H

#define SNOVA_ROUND 2
#define SNOVA_V 37
#define SNOVA_O 8
#define SNOVA_L 4
#define SNOVA_R 4
#define SNOVA_M1 8
#define SNOVA_EXPANDED_KEY 0
#define SNOVA_SHAKE_STREAM 0

#define SNOVA_NAMESPACE(name) pqv8_snova_r2_37_8_16_4_ssk_ref_##name

#endif
