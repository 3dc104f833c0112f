"""What other people's code needs before it runs in the harness, told from its files."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from mupq.discover.model import Implementation, Requirement
from mupq.kinds import DEFAULT_KIND, KINDS, Kind
from mupq.yamlfile import FormatError

CORTEX_M = Requirement("Cortex-M")

_COMMENT = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_SIZE_MACRO = re.compile(r"#\s*define\s+(\w*)CRYPTO_PUBLICKEYBYTES\b")
_GENERATOR = re.compile(r"^(?:int|void)\s+randombytes\s*\([^;{}()]*\)\s*\{", re.MULTILINE)
_MAIN = re.compile(r"^[ \t]*(?:(?:int|void)\s+)?main\s*\([^;{}()]*\)\s*\{", re.MULTILINE)
_SYMMETRIC = re.compile(r"fips202|keccak|f1600|sha-?(2|3|256|512)|aes(128|256|_c|_ct)?\.", re.I)


def is_for_cortex_m(name: str) -> bool:
    """pqm4 and its siblings tell by the name alone: m4f, m4fspeed, m3, ..."""
    return bool(re.match(r"(cortex-?)?m[0347](?!\d)", name))


def kind_of(api: Path) -> Kind:
    code = _code(api)
    matching = (k for k in KINDS.values() if k.api_pattern and re.search(k.api_pattern, code))
    return next(matching, DEFAULT_KIND)


def adapted(implementation: Implementation, named: Collection[Path]) -> Implementation:
    """Files that IMPL.yml names one by one are never left out."""
    by_name = {file.name: file for file in implementation.files}
    api = _code(by_name["api.h"])
    prefixes = _SIZE_MACRO.findall(api)
    prefix = "" if "" in prefixes else next(iter(prefixes), "")
    found = replace(implementation, api_prefix=prefix, nist_api="long long" in api)
    if prefix.startswith("PQCLEAN_"):
        found = _from_pqclean(found)
    elif not any(each.startswith("PQV8_") for each in prefixes):
        left_out = tuple(f for f in found.own_files if f not in named and _is_scaffolding(f))
        files = tuple(file for file in found.files if file not in left_out)
        found = replace(found, files=files, left_out=left_out)
        found = replace(found, defines=(*_mupq_defines(found.directory), *found.defines))
    own = (file.name for file in found.sources if _SYMMETRIC.match(file.name))
    return replace(found, own_symmetric=tuple(own))


def _from_pqclean(implementation: Implementation) -> Implementation:
    if not implementation.base:
        claims = implementation.claims.union(implementation.scheme.kind.pqclean_claims)
        implementation = replace(implementation, claims=claims)
    if not any(file.name == "f1600x2.s" for file in implementation.files):
        return implementation
    # SPHINCS+'s two-way Keccak uses the SHA3 extension, whatever its META.yml says.
    platforms = implementation.requirements or (Requirement("aarch64"),)
    requirements = tuple(replace(each, features=each.features | {"sha3"}) for each in platforms)
    return replace(implementation, requirements=requirements, apple_assembly=True)


def _mupq_defines(directory: Path) -> list[str]:
    """What pqm4's makefiles define. Sources choose its API and its common code by these."""
    if not (directory.parent.parent.parent / "mk" / "config.mk").is_file():
        return []
    config = directory / "config.mk"
    lines = _read(config).splitlines() if config.is_file() else []
    words = (word for line in lines for word in line.partition("#")[0].replace("+=", " ").split())
    return ["MUPQ", "PQM4", *(word[2:] for word in words if re.fullmatch(r"-D\w+(=[^$]*)?", word))]


def _is_scaffolding(file: Path) -> bool:
    """A test program or a generator, which the harness takes the place of."""
    if file.suffix != ".c":
        return False
    text = _read(file)
    if "main" not in text and "randombytes" not in text:
        return False
    code = _COMMENT.sub(" ", text)
    return bool(_GENERATOR.search(code)) or any(
        not _is_conditional(code[: main.start()]) for main in _MAIN.finditer(code)
    )


def _is_conditional(before: str) -> bool:
    """Libraries often keep a main for a self-test under an #if."""
    directives = re.findall(r"^\s*#\s*(if|endif)", before, re.MULTILINE)
    return directives.count("if") > directives.count("endif")


def _code(file: Path) -> str:
    return _COMMENT.sub(" ", _read(file))


def _read(file: Path) -> str:
    try:
        return file.read_text("latin-1")
    except OSError as error:
        cause = "is a link to nothing; is a submodule missing?" if file.is_symlink() else ""
        raise FormatError(f"{file}: {cause or error.strerror}") from error
