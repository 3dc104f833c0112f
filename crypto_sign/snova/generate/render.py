"""The text of each file of a scheme directory."""

import json
from pathlib import Path

from .coefficients import table_path, table_text
from .implementations import Implementation, implementations_of
from .table import ParameterSet, read_retrying_secrets

_MARK = "Generated from SNOVA's parameters.tsv by crypto_sign/snova/generate. Do not edit."

_CLAIMS = (
    "detached-api",
    "unaligned-buffers",
    "overlapping-buffers",
    "randombytes-failure",
    "thread-safe",
    "no-heap",
    "wipes-secrets",
    "constant-time",
)

_PROTOTYPES = {
    "crypto_sign_keypair": "uint8_t *pk, uint8_t *sk",
    "crypto_sign": "uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk",
    "crypto_sign_open": (
        "uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk"
    ),
    "crypto_sign_signature": (
        "uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen, const uint8_t *sk"
    ),
    "crypto_sign_verify": (
        "const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen, const uint8_t *pk"
    ),
}


def scheme_files(parameters: ParameterSet) -> dict[Path, str]:
    """Render every file that one scheme needs, by its path below crypto_sign/."""
    scheme = Path(parameters.name)
    files = {scheme / "META.yml": _meta_yml(parameters)}
    for implementation in implementations_of(parameters):
        directory = scheme / implementation.name
        prefix = f"pqv8_{parameters.name}_{implementation.name}_".replace("-", "_")
        sources = [f"snova/{source}" for source in implementation.sources]
        if implementation.uses_table and (table := table_path(parameters)):
            files[table] = table_text(parameters)
            sources.append(table.parent.as_posix())
        files[directory / "IMPL.yml"] = _impl_yml(implementation, sources)
        if not implementation.extends:
            files[directory / "api.h"] = _api_h(parameters, prefix)
            files[directory / "params.h"] = _params_h(parameters, prefix)
    return {path: _marked(path, text) for path, text in files.items()}


def is_generated(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes().partition(b"\n")[0]


def _marked(path: Path, text: str) -> str:
    return f"# {_MARK}\n{text}" if path.suffix == ".yml" else f"/* {_MARK} */\n{text}"


def _lines(*lines: str) -> str:
    return "".join(f"{line}\n" for line in lines)


def _meta_yml(parameters: ParameterSet) -> str:
    # A JSON string is a quoted YAML string too.
    return _lines(
        f"name: {parameters.name}",
        "type: signature",
        f"claimed-nist-level: {parameters.level}",
        f"length-public-key: {parameters.public_key_bytes}",
        f"length-secret-key: {parameters.secret_key_bytes}",
        f"length-signature: {parameters.signature_bytes}",
        *(f"{key}: {json.dumps(digest)}" for key, digest in parameters.digests.items()),
        *(
            [f"nistkat-rsp-title: {parameters.response_title}"]
            if "nistkat-rsp-sha256" in parameters.digests
            else []
        ),
        f"specification: {json.dumps(parameters.round.specification)}",
        "security:",
        f"  status: {parameters.security.status}",
        f"  note: {json.dumps(parameters.security.note)}",
        f"  source: {json.dumps(parameters.security.source)}",
        f"groups: [snova, snova-r{parameters.round.number}]",
        "constant-time-check:",
        "  public-random-bytes: {keypair: 16, sign: 16}",  # the public seed, and the salt
        "  attempt: xof_vinegar",
        f"  retrying-secrets: [{read_retrying_secrets().get(parameters.name, '')}]",
        "implementations:",
    ) + "".join(map(_meta_entry, implementations_of(parameters)))


def _meta_entry(implementation: Implementation) -> str:
    entry = _lines(
        f"  - name: {implementation.name}",
        "    version: pqv8",
        f"    claims: [{', '.join(_CLAIMS)}]",
    )
    if implementation.needs_neon:
        entry += _lines(
            "    supported_platforms:",
            "      - architecture: arm_8",
            "        operating_systems: [Linux, Darwin]",
            "        required_flags: [asimd]",
        )
    return entry


def _impl_yml(implementation: Implementation, sources: list[str]) -> str:
    lines = ["sources:", *(f"  - ../../{source}" for source in sources)]
    if implementation.extends:
        lines.insert(0, f"extends: {implementation.extends}")
    # A variant that said nothing would take its base's choice.
    if implementation.portable_symmetric or implementation.extends:
        lines.append(f"symmetric: {'portable' if implementation.portable_symmetric else 'tuned'}")
    return _lines(*lines)


def _params_h(parameters: ParameterSet, prefix: str) -> str:
    return _lines(
        "#ifndef SNOVA_PARAMS_H",
        "#define SNOVA_PARAMS_H",
        "",
        f"#define SNOVA_ROUND {parameters.round.number}",
        f"#define SNOVA_V {parameters.v}",
        f"#define SNOVA_O {parameters.o}",
        f"#define SNOVA_L {parameters.rank}",
        f"#define SNOVA_R {parameters.r}",
        f"#define SNOVA_M1 {parameters.m1}",
        f"#define SNOVA_EXPANDED_KEY {parameters.expanded_key:d}",
        f"#define SNOVA_SHAKE_STREAM {parameters.shake_stream:d}",
        "",
        f"#define SNOVA_NAMESPACE(name) {prefix}##name",
        "",
        "#endif",
    )


def _api_h(parameters: ParameterSet, prefix: str) -> str:
    upper = prefix.upper()
    constants = {
        "CRYPTO_ALGNAME": f'"{parameters.name}"',
        "CRYPTO_PUBLICKEYBYTES": parameters.public_key_bytes,
        "CRYPTO_SECRETKEYBYTES": parameters.secret_key_bytes,
        "CRYPTO_BYTES": parameters.signature_bytes,
    }
    return _lines(
        f"#ifndef {upper}API_H",
        f"#define {upper}API_H",
        "",
        "#include <stddef.h>",
        "#include <stdint.h>",
        "",
        *(f"#define {upper}{name} {value}" for name, value in constants.items()),
        "",
        "#ifdef __cplusplus",
        'extern "C" {',
        "#endif",
        "",
        "/* Each function returns 0, or -1 if the signature is invalid or cannot be made. */",
        *(f"int {prefix}{name}(\n    {arguments});" for name, arguments in _PROTOTYPES.items()),
        "",
        "#ifdef __cplusplus",
        "}",
        "#endif",
        "",
        "/* Define PQV8_NO_PLAIN_NAMES in a file that includes the api.h of several schemes. */",
        "#ifndef PQV8_NO_PLAIN_NAMES",
        *(f"#define {name} {upper}{name}" for name in constants),
        *(f"#define {name} {prefix}{name}" for name in _PROTOTYPES),
        "#endif",
        "",
        "#endif",
    )
