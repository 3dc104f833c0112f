/* The kind of stream ciphers, with SUPERCOP's API: operations, KATs and checks. */
#include "stream.h"

#include "cipher.h"

#define API ((const struct stream_api *)harness_scheme.api)
#define BLOCK (API->nonce_bytes) /* in counter mode */
#define SHORT_LENGTHS ((size_t)67)
#define SOME_MESSAGE 67

static struct buffer key = {.name = "key"}, nonce = {.name = "nonce"};
static struct buffer message = {.name = "message"}, ciphertext = {.name = "ciphertext"};
static struct buffer context = {.name = "context"}, fixed_context = {.name = "fixed-key context"};
static struct buffer block = {.name = "block"}, genuine = {.name = "genuine bytes"};

/* What is encrypted: the ciphertext's own buffer, if they overlap. */
static const struct buffer *source = &message;

/* What fixed-xor writes. In an iteration it has a buffer of its own, since it would overwrite the
 * output of xor-context before that is checked. */
static struct buffer own_ciphertext = {.name = "ciphertext"};
static const struct buffer *fixed_ciphertext = &ciphertext;

/* Operations */

static int xor_stream(void) {
    return API->xor_stream(ciphertext.bytes, source->bytes, message.size, nonce.bytes, key.bytes);
}

static int keystream(void) {
    return API->keystream(ciphertext.bytes, ciphertext.size, nonce.bytes, key.bytes);
}

static int set_key(void) {
    return API->set_key(context.bytes, key.bytes);
}

static int set_nonce(void) {
    return API->context.set_nonce(context.bytes, nonce.bytes);
}

static int one_block(void) {
    return API->context.block(block.bytes, context.bytes);
}

static int xor_context(void) {
    return API->context.xor_stream(ciphertext.bytes, source->bytes, message.size, context.bytes);
}

static int fixed_set_nonce(void) {
    return API->fixed.set_nonce(fixed_context.bytes, nonce.bytes);
}

static int fixed_block(void) {
    return API->fixed.block(block.bytes, fixed_context.bytes);
}

static int fixed_xor(void) {
    return API->fixed.xor_stream(fixed_ciphertext->bytes, source->bytes, message.size,
                                 fixed_context.bytes);
}

enum { SET_KEY, SET_NONCE, ONE_BLOCK, XOR_CONTEXT, FIXED_SET_NONCE, FIXED_BLOCK, FIXED_XOR };

static const struct operation plain_operations[] = {{"xor", xor_stream}, {NULL, NULL}};
/* Without a fixed key, list_context_operations ends this list early. */
static struct operation context_operations[] = {{"set-key", set_key},
                                                {"set-nonce", set_nonce},
                                                {"block", one_block},
                                                {"xor-context", xor_context},
                                                {"fixed-set-nonce", fixed_set_nonce},
                                                {"fixed-block", fixed_block},
                                                {"fixed-xor", fixed_xor},
                                                {NULL, NULL}};

/* One way to encrypt. All but the first have a context. */
struct form {
    const struct operation *xor_stream, *set_nonce, *block;
    struct buffer *context;
};

#define STEP(name) &context_operations[name]
static const struct form forms[] = {
    {&plain_operations[0], NULL, NULL, NULL},
    {STEP(XOR_CONTEXT), STEP(SET_NONCE), STEP(ONE_BLOCK), &context},
    {STEP(FIXED_XOR), STEP(FIXED_SET_NONCE), STEP(FIXED_BLOCK), &fixed_context},
};
static const struct form *const plain = &forms[0], *const variable = &forms[1];
static const struct form *const fixed = &forms[2];

/* Returns the end of the forms that the implementation has. */
static const struct form *forms_end(void) {
    return variable + (API->context.bytes != 0) + (API->fixed.bytes != 0);
}

/* Calls that are checked */

static void call_on_context(const struct operation *operation, const struct buffer *its) {
    harness_enter(operation->name, &key, &nonce, NULL);
    expect_success(*operation, finish_call(*operation));
    harness_buffer_check(its, operation->name);
}

/* Makes the form's context, from the key and the nonce as they are now. */
static void prepare(const struct form *form) {
    if (form->set_nonce == NULL) {
        return;
    }
    harness_buffer_reset(form->context, form == fixed ? API->fixed.bytes : API->context.bytes);
    if (form == variable) {
        call_on_context(STEP(SET_KEY), &context);
    }
    call_on_context(form->set_nonce, form->context);
}

/* Encrypts the message, and returns the status. */
static int try_to_encrypt(const struct form *form) {
    harness_buffer_reset(&ciphertext, message.size);
    if (source == &ciphertext) {
        memcpy(ciphertext.bytes, message.bytes, message.size);
    }
    harness_enter(form->xor_stream->name, &key, &nonce, &message, NULL);
    const int status = finish_call(*form->xor_stream);
    harness_buffer_check(&ciphertext, form->xor_stream->name);
    if (form->context != NULL) {
        harness_buffer_check(form->context, form->xor_stream->name);
    }
    return status;
}

static void encrypt(const struct form *form) {
    expect_success(*form->xor_stream, try_to_encrypt(form));
}

static void zero_message(size_t bytes) {
    harness_buffer_reset(&message, bytes);
    memset(message.bytes, 0, bytes);
}

/* Draws a nonce whose counter, if it has one, is far from wrapping. */
static void draw_nonce(void) {
    draw(&nonce, API->nonce_bytes);
    if (API->counter_bytes != 0) {
        nonce.bytes[API->counter_bytes - 1] = 0;
    }
}

static void draw_inputs(size_t message_bytes) {
    draw(&key, API->key_bytes);
    draw_nonce();
    draw(&message, message_bytes);
}

static void take_key_of(const struct form *form) {
    if (form == fixed) {
        memcpy(key.bytes, API->fixed_key, key.size);
    }
}

/* Leaves in `genuine` what crypto_stream_xor makes of the inputs. */
static void encrypt_plainly(void) {
    const struct buffer *const chosen = source;
    source = &message;
    encrypt(plain);
    source = chosen;
    harness_buffer_fill(&genuine, &ciphertext, GENUINE);
}

/* Fails unless the ciphertext is the genuine bytes from `offset` on. */
static void expect_genuine(const char *operation, size_t offset) {
    if (memcmp(ciphertext.bytes, genuine.bytes + offset, ciphertext.size) != 0) {
        harness_fail("%s gives other bytes than xor does for %zu bytes from offset %zu", operation,
                     ciphertext.size, offset);
    }
}

/* Holds every form against crypto_stream_xor. The fixed-key form overwrites the key. */
static void compare_forms(void) {
    for (const struct form *form = forms; form != forms_end(); form++) {
        take_key_of(form);
        if (form != variable) {
            encrypt_plainly();
        }
        prepare(form);
        encrypt(form);
        expect_genuine(form->xor_stream->name, 0);
    }
}

/* Fails unless the context's next block of keystream is the genuine bytes from `offset` on. */
static void expect_block(const struct form *form, size_t offset) {
    harness_buffer_reset(&block, BLOCK);
    harness_enter(form->block->name, form->context, NULL);
    expect_success(*form->block, finish_call(*form->block));
    harness_buffer_check(&block, form->block->name);
    harness_buffer_fill(&ciphertext, &block, GENUINE);
    expect_genuine(form->block->name, offset);
}

static void record(void) {
    harness_transcript_hex("CT = ", ciphertext.bytes, ciphertext.size, UPPER_HEX);
}

/* Iterations */

static void report_sizes(void) {
    harness_say("size key %zu", API->key_bytes);
    harness_say("size nonce %zu", API->nonce_bytes);
}

static void begin_iteration(size_t message_bytes) {
    draw_inputs(message_bytes);
    memset(nonce.bytes, 0, API->counter_bytes); /* so that the longest message fits */
    harness_buffer_reset(&ciphertext, message_bytes);
}

/* Decrypts, since nothing else shows that the measured call encrypted the whole message. */
static void end_iteration(void) {
    harness_buffer_check(&ciphertext, "xor");
    harness_buffer_fill(&genuine, &message, GENUINE);
    memcpy(message.bytes, ciphertext.bytes, message.size);
    if (xor_stream() != 0 || !are_equal(&ciphertext, &genuine)) {
        harness_fail("xor does not decrypt a message of %zu bytes", message.size);
    }
}

static void report_context_sizes(void) {
    if (API->context.bytes == 0) {
        harness_fail("it does not claim prepared-keys");
    }
    harness_say("size context %zu", API->context.bytes);
    if (API->fixed.bytes != 0) {
        harness_say("size fixed-context %zu", API->fixed.bytes);
    }
}

/* Prepares the buffers of all forms. With a fixed key, every form gets that one. */
static void reset_every_buffer(size_t message_bytes) {
    begin_iteration(message_bytes);
    take_key_of(forms_end() - 1);
    harness_buffer_reset(&context, API->context.bytes);
    harness_buffer_reset(&fixed_context, API->fixed.bytes);
    harness_buffer_reset(&block, BLOCK);
}

static void begin_context_iteration(size_t message_bytes) {
    reset_every_buffer(message_bytes);
    harness_buffer_reset(&own_ciphertext, message_bytes);
    fixed_ciphertext = &own_ciphertext;
}

static void end_context_iteration(void) {
    fixed_ciphertext = &ciphertext;
    harness_buffer_check(&own_ciphertext, "fixed-xor");
    if (API->fixed.bytes != 0 && !are_equal(&own_ciphertext, &ciphertext)) {
        harness_fail("xor-context and fixed-xor differ for a message of %zu bytes", message.size);
    }
    end_iteration();
}

/* KATs */

/* Adds a record in the style of NIST's lightweight KATs, whose message is 67 bytes longer than its
 * count. */
static void write_kat(size_t count) {
    count_up(&key, API->key_bytes);
    count_up(&nonce, API->nonce_bytes);
    count_up(&message, SOME_MESSAGE + count);
    encrypt(plain);
    harness_transcript_number("Count = ", count + 1);
    harness_transcript_hex("Key = ", key.bytes, key.size, UPPER_HEX);
    harness_transcript_hex("Nonce = ", nonce.bytes, nonce.size, UPPER_HEX);
    harness_transcript_hex("PT = ", message.bytes, message.size, UPPER_HEX);
    record();
}

/* Adds the same record, and holds every function that is measured against crypto_stream_xor, since
 * bench may check nothing else first. */
static void write_context_kat(size_t count) {
    write_kat(count);
    compare_forms();
    zero_message(BLOCK);
    for (const struct form *form = variable; form != forms_end(); form++) {
        take_key_of(form);
        encrypt_plainly();
        prepare(form);
        expect_block(form, 0);
    }
}

/* Checks */

/* Encrypts and decrypts messages of several lengths. The longer overflow a counter of one byte. */
static void round_trip(void) {
    static const size_t tried[] = {0, SOME_MESSAGE, 256, 515};
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        draw_inputs(tried[i]);
        encrypt(plain);
        record();
        /* Any 16 bytes of a keystream are all zero with a negligible probability. */
        for (size_t at = 0; at + 16 <= message.size; at++) {
            if (memcmp(message.bytes + at, ciphertext.bytes + at, 16) == 0) {
                harness_fail("xor leaves a message as it is, from byte %zu on", at);
            }
        }
        end_iteration();
    }
}

static void flip_each_byte(struct buffer *buffer) {
    draw_inputs(16);
    encrypt_plainly();
    for (size_t byte = 0; byte < buffer->size; byte++) {
        buffer->bytes[byte] ^= (uint8_t)(1U << byte % 8);
        encrypt(plain);
        if (are_equal(&ciphertext, &genuine)) {
            harness_fail("xor ignores a change in byte %zu of the %s", byte, buffer->name);
        }
        buffer->bytes[byte] ^= (uint8_t)(1U << byte % 8);
    }
}

static void wrong_key(void) {
    flip_each_byte(&key);
}

static void changed_nonce(void) {
    flip_each_byte(&nonce);
}

/* Fails unless each length gives the start of one keystream. */
static void short_lengths(void) {
    draw_inputs(0);
    zero_message(SHORT_LENGTHS);
    encrypt_plainly();
    record();
    for (size_t bytes = 0; bytes < SHORT_LENGTHS; bytes++) {
        draw(&message, bytes);
        encrypt(plain);
        for (size_t i = 0; i < bytes; i++) {
            ciphertext.bytes[i] ^= message.bytes[i];
        }
        expect_genuine("a shorter message", 0);
        if (API->keystream != NULL) {
            const struct operation operation = {"crypto_stream", keystream};
            harness_buffer_reset(&ciphertext, bytes);
            harness_enter(operation.name, &key, &nonce, NULL);
            expect_success(operation, finish_call(operation));
            harness_buffer_check(&ciphertext, operation.name);
            expect_genuine(operation.name, 0);
        }
    }
}

static void every_form_and_length(void) {
    for (size_t bytes = 0; bytes <= SHORT_LENGTHS; bytes++) {
        draw_inputs(bytes == SHORT_LENGTHS ? 515 : bytes);
        compare_forms();
    }
}

static void unaligned_buffers(void) {
    harness_use_layout(UNALIGNED);
    round_trip();
    draw_inputs(SOME_MESSAGE);
    compare_forms();
}

static void overlapping_buffers(void) {
    source = &ciphertext;
    every_form_and_length();
    source = &message;
}

static void guard_pages(void) {
    harness_use_layout(GUARD_AT_END);
    every_form_and_length();
    harness_use_layout(GUARD_AT_START);
    every_form_and_length();
}

/* Sets the counter to 256^bytes less `back`, modulo its range. */
static void set_counter(size_t bytes, uint8_t back) {
    memset(nonce.bytes, 0, API->counter_bytes);
    if (back != 0) {
        memset(nonce.bytes, 0xFF, bytes);
        nonce.bytes[0] = (uint8_t)(0 - back);
    } else if (bytes < API->counter_bytes) {
        nonce.bytes[bytes] = 1;
    }
}

/* Fails unless so many bytes are refused, and the output is left as it was. */
static void expect_refusal(const struct form *form, size_t bytes, const char *why) {
    zero_message(bytes);
    if (try_to_encrypt(form) == 0) {
        harness_fail("%s encrypts %zu bytes although %s", form->xor_stream->name, bytes, why);
    }
    harness_buffer_reset(&genuine, bytes);
    if (!are_equal(&ciphertext, &genuine)) {
        harness_fail("%s writes to its output although %s", form->xor_stream->name, why);
    }
}

static void check_counter(const struct form *form) {
    draw_inputs(0);
    take_key_of(form);
    for (size_t bytes = 1; bytes < API->counter_bytes; bytes++) { /* each carry */
        set_counter(bytes, 0);
        zero_message(BLOCK);
        encrypt_plainly();
        set_counter(bytes, 1);
        zero_message(2 * BLOCK);
        prepare(form);
        encrypt(form);
        if (memcmp(ciphertext.bytes + BLOCK, genuine.bytes, BLOCK) != 0) {
            harness_fail("%s does not carry into byte %zu of the counter", form->xor_stream->name,
                         bytes);
        }
    }
    set_counter(API->counter_bytes, 3);
    zero_message(3 * BLOCK);
    encrypt_plainly();
    prepare(form);
    expect_refusal(form, 3 * BLOCK + 1, "the counter would wrap");
    expect_refusal(form, 259, "the counter would wrap");
    zero_message(3 * BLOCK);
    encrypt_plainly();
    encrypt(form); /* a refusal has not moved a context */
    expect_genuine(form->xor_stream->name, 0);
    if (form != plain) {
        expect_refusal(form, 1, "the last block has been used");
    }
}

static void counter_mode(void) {
    for (const struct form *form = forms; form != forms_end(); form++) {
        check_counter(form);
    }
}

/* Encrypts in pieces, each of which starts at a block, and then does so under a second nonce. */
static void check_context(const struct form *form) {
    draw_inputs(0);
    take_key_of(form);
    prepare(form);
    for (int nonces = 0; nonces < 2; nonces++) {
        const size_t pieces[] = {BLOCK, 0, 1, 2 * BLOCK + 3, 3 * BLOCK, BLOCK - 1};
        zero_message(9 * BLOCK);
        encrypt_plainly();
        for (size_t i = 0, offset = 0; i < COUNT_OF(pieces); i++) {
            expect_block(form, offset);
            zero_message(pieces[i]);
            encrypt(form);
            expect_genuine(form->xor_stream->name, offset);
            offset += (pieces[i] + BLOCK - 1) / BLOCK * BLOCK;
        }
        draw_nonce();
        call_on_context(form->set_nonce, form->context);
    }
}

static void prepared_pieces(void) {
    for (const struct form *form = variable; form != forms_end(); form++) {
        check_context(form);
    }
    call_on_context(STEP(SET_KEY), &context);
    expect_refusal(variable, 1, "the new key has no nonce yet");
}

/* Fails if the cycles depend on the key or the data. */
static void equal_cycles(void) {
    uint64_t plain_cycles = 0, cycles[COUNT_OF(context_operations)];
    const size_t steps = API->fixed.bytes != 0     ? FIXED_XOR + 1
                         : API->context.bytes != 0 ? XOR_CONTEXT + 1
                                                   : 0;
    for (size_t trial = 0; trial < EQUAL_CYCLES_TRIALS; trial++) {
        reset_every_buffer(SOME_MESSAGE);
        count_up(&nonce, API->nonce_bytes);
        fill_secret(&key, API->key_bytes, trial);
        fill_secret(&message, SOME_MESSAGE, trial);
        for (size_t i = 0; i <= steps; i++) {
            const struct operation each = i < steps ? context_operations[i] : plain_operations[0];
            uint64_t *first = i < steps ? &cycles[i] : &plain_cycles;
            expect_success(each, expect_equal_cycles(each, trial, first, "key and message"));
        }
    }
}

static const struct check checks[] = {{"round-trip", round_trip},
                                      {"wrong-key", wrong_key},
                                      {"changed-nonce", changed_nonce},
                                      {"short-lengths", short_lengths},
                                      {"equal-cycles", equal_cycles},
                                      {"unaligned-buffers", unaligned_buffers},
                                      {"overlapping-buffers", overlapping_buffers},
                                      {"counter-mode", counter_mode},
                                      {"prepared-lengths", every_form_and_length},
                                      {"prepared-pieces", prepared_pieces},
                                      {"guard-pages", guard_pages},
                                      {NULL, NULL}};

static const struct operation *list_context_operations(void) {
    if (API->fixed.bytes == 0) {
        context_operations[FIXED_SET_NONCE].name = NULL;
    }
    return context_operations;
}

static const struct kind with_context = {
    .report_sizes = report_context_sizes,
    .begin_iteration = begin_context_iteration,
    .list = list_context_operations,
    .end_iteration = end_context_iteration,
    .write_kat = write_context_kat,
    .checks = checks,
};

const struct kind harness_stream_kind = {
    .report_sizes = report_sizes,
    .begin_iteration = begin_iteration,
    .operations = plain_operations,
    .end_iteration = end_iteration,
    .write_kat = write_kat,
    .write_test_vectors = round_trip,
    .checks = checks,
    .prepared = &with_context,
};
