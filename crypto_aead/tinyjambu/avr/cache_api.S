/* The key cache and the prefix cache. Each is the key, and then a state in register form, saved
 * between the stages of the initialisation. */
#include "registers.inc"

#define tinyjambu_load_cache TINYJAMBU_NAMESPACE(load_cache)
#define tinyjambu_leave_with_cache TINYJAMBU_NAMESPACE(leave_with_cache)

/* Takes the state and the resident key bytes from the cache at KEY. It keeps SOURCE. */
function tinyjambu_load_cache
    load_resident_key
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        ldd     STATE(\i), Z+CRYPTO_KEYBYTES+\i
    .endr
    ret
end_function tinyjambu_load_cache

/* Pops a cache's address, fills it with the key and the state, and returns 0 to C. */
function tinyjambu_leave_with_cache
    pop_pairs SINK
    ldi     LEFT, CRYPTO_KEYBYTES
1:  ld      SCRATCH, Z+
    st      Y+, SCRATCH
    dec     LEFT
    brne    1b
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        st      Y+, STATE(\i)
    .endr
    set_status 0
    jmp     tinyjambu_leave
end_function tinyjambu_leave_with_cache

/* Fills the key cache at r24 from the key at r22. */
function crypto_aead_cache_key
    enter
    push_pairs 24
    movw    KEY, 22
    call    tinyjambu_absorb_key
    jmp     tinyjambu_leave_with_cache
end_function crypto_aead_cache_key

/* Fills the prefix cache at r24 from the prefix at r22 and the key cache at r20. */
function crypto_aead_cache_prefix
    enter
    push_pairs 24
    movw    SOURCE, 22
    movw    KEY, 20
    call    tinyjambu_load_cache
    call    tinyjambu_absorb_prefix
    jmp     tinyjambu_leave_with_cache
end_function crypto_aead_cache_prefix

/* The arguments of encryption and decryption. */
#define OUT 24
#define IN 22
#define IN_BYTES 20
#define AD 18
#define AD_BYTES 16
#define NONCE 14
#define CACHE 12

#define OUT_BYTES 26

/* Defines one of those functions. With `whole_nonce`, the cache lacks the prefix. */
.macro cached_function name, encrypts, whole_nonce
function \name
    /* The carry tells that the output's length is not a size_t. */
    movw    OUT_BYTES, IN_BYTES
    .if \encrypts
        adiw    OUT_BYTES, CRYPTO_ABYTES
    .else
        sbiw    OUT_BYTES, CRYPTO_ABYTES
    .endif
    brcc    1f
    set_status -1
    ret

1:  enter
    .if \encrypts
        push_message OUT, IN, IN_BYTES, AD, AD_BYTES
    .else
        push_message OUT, IN, OUT_BYTES, AD, AD_BYTES
    .endif
    movw    SOURCE, NONCE
    movw    KEY, CACHE
    call    tinyjambu_load_cache
    .if \whole_nonce
        call    tinyjambu_absorb_prefix
    .endif
    .if \encrypts
        finish_message tinyjambu_encrypt
    .else
        finish_message tinyjambu_decrypt
    .endif
    jmp     tinyjambu_leave
end_function \name
.endm

cached_function crypto_aead_encrypt_key_cache, encrypts=1, whole_nonce=1
cached_function crypto_aead_decrypt_key_cache, encrypts=0, whole_nonce=1
cached_function crypto_aead_encrypt_prefix_cache, encrypts=1, whole_nonce=0
cached_function crypto_aead_decrypt_prefix_cache, encrypts=0, whole_nonce=0
