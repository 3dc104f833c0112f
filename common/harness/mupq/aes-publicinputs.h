/* A compatibility header: gives the usual AES to a scheme that asks for mupq's variable-time one.
 */
#ifndef PQV8_AES_PUBLICINPUTS_H
#define PQV8_AES_PUBLICINPUTS_H

#include "aes.h"

#define aes128ctx_publicinputs aes128ctx
#define aes128_ecb_keyexp_publicinputs aes128_ecb_keyexp
#define aes128_ctr_keyexp_publicinputs aes128_ctr_keyexp
#define aes128_ecb_publicinputs aes128_ecb
#define aes128_ctr_publicinputs aes128_ctr
#define aes128_ctx_release_publicinputs aes128_ctx_release

#define aes192ctx_publicinputs aes192ctx
#define aes192_ecb_keyexp_publicinputs aes192_ecb_keyexp
#define aes192_ctr_keyexp_publicinputs aes192_ctr_keyexp
#define aes192_ecb_publicinputs aes192_ecb
#define aes192_ctr_publicinputs aes192_ctr
#define aes192_ctx_release_publicinputs aes192_ctx_release

#define aes256ctx_publicinputs aes256ctx
#define aes256_ecb_keyexp_publicinputs aes256_ecb_keyexp
#define aes256_ctr_keyexp_publicinputs aes256_ctr_keyexp
#define aes256_ecb_publicinputs aes256_ecb
#define aes256_ctr_publicinputs aes256_ctr
#define aes256_ctx_release_publicinputs aes256_ctx_release

#endif
