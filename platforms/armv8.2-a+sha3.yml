description: Any core with the SHA-3 and SHA-512 instructions too (Apple M1, Graviton 3)
generic: true
features: [asimd, aes, pmull, sha2, sha3, sha512]
cflags: -march=armv8.2-a+crypto+sha3
# With SVE on, the C library would pick routines that most of these cores never run.
qemu-cpu: max,sve=off
