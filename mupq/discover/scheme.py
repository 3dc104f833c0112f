"""Reads one scheme: its META.yml, and each implementation's directory and IMPL.yml."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from mupq import yamlfile
from mupq.discover import (
    api,
    compiling,
    foreign,
    kernels,
    lwc,
    manifest,
    prepared,
    roots,
    settings,
    sources,
)
from mupq.discover.layout import Folder
from mupq.discover.model import (
    BASELINES,
    Catalog,
    Implementation,
    Requirement,
    Scheme,
    Secrecy,
    Security,
)
from mupq.discover.standards import annotated
from mupq.errors import suggest
from mupq.kinds import AEAD, COUNTER_MODE, DEFAULT_KIND, DETACHED_API, KINDS
from mupq.names import bare, folded
from mupq.store import Failure
from mupq.yamlfile import FormatError, Value

_STATUSES = ("ok", "weakened", "weak-keys", "below-level", "broken")
_EASILY_MISSED = (
    "nistkat-sha256",
    "nistkat-rsp-sha256",
    "nistkat-rsp-title",
    "mupq-testvectors-sha256",
    lwc.FILE_KEY,
    "security",
    "implementations",
)
_FIRST_RECORD, _FIRST_RECORD_TOO = "nistkat-sha256", "nistkat-sha256-1"
_DIGESTS = (
    _FIRST_RECORD_TOO,
    _FIRST_RECORD,
    "nistkat-sha256-10",
    "nistkat-sha256-100",
    "nistkat-rsp-sha256",
    "mupq-testvectors-sha256",
    "testvectors-sha256",
    lwc.FILE_KEY,
)
_META_KEYS = (
    *_DIGESTS,
    *("type", "claimed-nist-level", "specification", "security", "groups", "implementations"),
    *("nistkat-rsp-title", "constant-time-check"),
    # PQClean's, which nothing here needs:
    *("name", "claimed-security", "principal-submitters", "auxiliary-submitters"),
    *("nistkat-rng", "nistkat-shake256-256"),
)
_ENTRY_KEYS = ("name", "version", "claims", "supported_platforms")
_KEYS = (
    *("extends", "root", "git", "commit", "sources", "exclude", "include", "defines"),
    *("cc", "cflags", "libraries", "symmetric", "supported_platforms", "claims", "api"),
    "kernels",
)
# A variant is held to these by the tests. The others would be promises that nobody made for it.
# Nor is prepared-keys inherited: a variant's own code may not suit its base's prepared keys, and
# its row would show figures that it never touched.
_INHERITED_CLAIMS = frozenset(
    (
        DETACHED_API,
        "unaligned-buffers",
        "overlapping-buffers",
        "randombytes-failure",
        COUNTER_MODE,
    )
)


def assemble(
    folders: Sequence[Folder],
    origin: str = "",
    scheme: Scheme | None = None,
    provided: Callable[[Scheme], Iterable[Implementation]] = lambda _: (),
) -> Catalog:
    """Read a scheme from its folders. Errors become failures.

    The first folder describes it, unless `scheme` does. `provided` gives its implementations that
    have no directory in a folder; one of the same name that has goes first.
    """
    warnings: list[str] = []
    catalog = _assemble(folders, origin, scheme, provided, warnings)
    name = (scheme or folders[0]).name
    return replace(catalog, warnings=tuple((name, w) for w in dict.fromkeys(warnings)))


def _assemble(
    folders: Sequence[Folder],
    origin: str,
    scheme: Scheme | None,
    provided: Callable[[Scheme], Iterable[Implementation]],
    warnings: list[str],
) -> Catalog:
    entries: dict[str, Value] = {}
    meta: tuple[Path, ...] = ()
    try:
        if not scheme:
            describe = partial(_description, folders[0], warnings)
            scheme, entries, meta = manifest.read_with(
                describe, folders[0].directory, manifest.META, warnings
            )
    except FormatError as error:
        return Catalog((), (Failure(folders[0].name, "", "discover", str(error)),))

    directories = {name: scheme.directory / name for name in entries}
    failures = []
    for folder in folders:
        for name, directory in folder.implementations.items():
            if directories.setdefault(name, directory) != directory:
                message = f"{directory}: the name is taken by {directories[name]}; rename it"
                failures.append(Failure(scheme.name, name, "discover", message))

    scheme = replace(annotated(scheme), origin=origin)
    ready = {each.name: each for each in provided(scheme) if each.name not in directories}
    directories |= {name: each.directory for name, each in ready.items()}
    reader = _Reader(scheme, meta, directories, entries, warnings, ready)
    implementations = []
    for name in sorted(directories):
        try:
            implementations.append(reader.read(name))
        except FormatError as error:
            failures.append(Failure(scheme.name, name, "discover", str(error)))
    return Catalog(tuple(sorted(implementations, key=_table_order)), tuple(failures))


def _description(
    folder: Folder, warnings: list[str], path: Path | None
) -> tuple[Scheme, dict[str, Value], tuple[Path, ...]]:
    """Return the scheme, the entries of its implementations, and the META.yml if there is one."""
    if path:
        meta = yamlfile.read(path, warnings)
        scheme = _described_scheme(folder.directory, meta)
        entries = _listed_implementations(meta, folder.implementations)
        if not entries and not folder.implementations:
            raise meta["implementations"].error("is missing, and no directory here holds an api.h")
        return scheme, entries, (path,)
    if not folder.implementations:
        raise FormatError(f"{folder.directory}: no directory here holds an api.h")
    kind = foreign.kind_of(folder.implementations.values()) or folder.kind_by_place or DEFAULT_KIND
    digests = lwc.digests(folder.directory, kind == AEAD and folder.is_in_a_scheme)
    scheme = Scheme(folder.name, kind, folder.directory, {}, digests, None, "", Security(), ())
    return replace(scheme, from_kat_file=frozenset(digests)), {}, ()


def _table_order(implementation: Implementation) -> list[tuple[bool, bool, str]]:
    """Return a key that puts the baseline first, and each variant straight after its base."""
    names = (each.name for each in implementation.lineage)
    return [(name not in BASELINES, name != "ref", name) for name in names]


@dataclass
class _Reader:
    """Reads each implementation of one scheme once, and a variant's base before it."""

    scheme: Scheme
    meta: tuple[Path, ...]  # its META.yml, if it has one
    directories: dict[str, Path]
    entries: dict[str, Value]  # in META.yml
    warnings: list[str]
    done: dict[str, Implementation] = field(default_factory=dict)

    def read(self, name: str, variants: tuple[str, ...] = ()) -> Implementation:
        """Return one implementation. `variants` is the chain that is waiting for it."""
        if name not in self.done:
            try:
                reader, directory = partial(self._read_anew, name, variants), self.directories[name]
                self.done[name] = manifest.read_with(
                    reader, directory, manifest.IMPL, self.warnings
                )
            except OSError as error:  # such as a name that is too long for a path
                raise FormatError(f"{error.filename}: {error.strerror}") from error
        return self.done[name]

    def _read_anew(self, name: str, variants: tuple[str, ...], path: Path | None) -> Implementation:
        directory = self.directories[name]
        entry = self.entries.get(name, Value(directory))
        if not directory.is_dir():
            raise entry.error(f"lists {name}, but {directory} is not a directory")
        if foreign.is_for_cortex_m(name) and not path:
            needs = (foreign.CORTEX_M,)
            return Implementation(self.scheme, name, directory, (), (), False, needs, frozenset())
        absent = Value(directory / "IMPL.yml", warnings=self.warnings)
        own = yamlfile.read(path, self.warnings) if path else absent
        own.refuse_keys_but(_KEYS)
        base = self._base(own["extends"], (*variants, name)) if own["extends"] else None
        found = _read_implementation(self.scheme, name, own, entry, base)
        inherited = base.manifests if base else self.meta
        return replace(found, manifests=(*inherited, path) if path else inherited)

    def _base(self, extends: Value, chain: tuple[str, ...]) -> Implementation:
        name = _directory_named(extends.text(), self.directories)
        if name in chain:
            raise extends.error(f"goes in a circle: {' -> '.join((*chain, name))}")
        if name not in self.directories:
            others = sorted(set(self.directories) - set(chain))
            raise extends.error(
                f"names {name}, but {self.scheme.name} has no such implementation."
                f"{suggest(name, others)} It has: {', '.join(others) or 'no other'}."
            )
        try:
            return self.read(name, chain)
        except FormatError as error:
            raise extends.error(f"names {name}, which cannot be used: {error}") from error


def _directory_named(name: str, names: Collection[str]) -> str:
    """Return the one name that differs from this in spelling alone, or else this."""
    alike = [each for each in names if folded(each) == folded(name)]
    return alike[0] if len(alike) == 1 else name


def _described_scheme(directory: Path, meta: Value) -> Scheme:
    _refuse_misspelt_keys(meta)
    types = {kind.meta_type: kind for kind in KINDS.values()}
    kind = meta["type"].read(lambda value: types[value.choice(types)], DEFAULT_KIND)
    lengths = {name: meta[f"length-{name}"] for name in kind.lengths}
    scheme = Scheme(
        name=directory.name,
        kind=kind,
        directory=directory,
        lengths={name: value.integer() for name, value in lengths.items()},
        digests=(digests := (of_file := lwc.digests(directory)) | _digests(meta)),
        level=meta["claimed-nist-level"].read(Value.integer, None),
        specification=meta["specification"].read(Value.text, ""),
        security=_security(meta["security"]),
        groups=meta["groups"].read(lambda groups: tuple(g.text() for g in groups.items()), ()),
        response_title=meta["nistkat-rsp-title"].text() if "nistkat-rsp-sha256" in digests else "",
        secrecy=meta["constant-time-check"].read(_secrecy, None),
        from_kat_file=frozenset(key for key in of_file if of_file[key] == digests[key]),
    )
    meta.warn_of_keys_but((*_META_KEYS, *(f"length-{name}" for name in lengths)))
    return scheme


def _security(security: Value) -> Security:
    if not security:
        return Security()
    security.warn_of_keys_but(("status", "note", "source"))
    note, source = (security[key].read(Value.text, "") for key in ("note", "source"))
    return Security(security["status"].choice(_STATUSES), note, source)


def _secrecy(declared: Value) -> Secrecy:
    declared.refuse_keys_but(("public-random-bytes", "attempt", "retrying-secrets"))
    public = declared["public-random-bytes"]
    public.refuse_keys_but(("keypair", "sign"))
    return Secrecy(
        keypair_public=public["keypair"].integer() if public["keypair"] else 0,
        sign_public=public["sign"].integer() if public["sign"] else 0,
        attempt=declared["attempt"].text(""),
        retrying_secrets=tuple(each.integer() for each in declared["retrying-secrets"].items()),
    )


def _refuse_misspelt_keys(meta: Value) -> None:
    """Refuse a near miss of a key that would drop a check. Other unknown keys get a warning."""
    known = set(map(bare, _META_KEYS))
    for key, value in meta.fields().items():
        if bare(key) in known or key.startswith((*_EASILY_MISSED, "testvectors-sha256")):
            continue
        if near := _near_keys(key):
            raise value.error(f"is not a known key. Did you mean {near[0]}?")


@cache
def _near_keys(key: str) -> list[str]:
    return difflib.get_close_matches(key.lower(), _EASILY_MISSED, n=1, cutoff=0.85)


def _digests(meta: Value) -> dict[str, str]:
    digests = {}
    for key in _DIGESTS:
        value = meta[key]
        is_ours = value.node and ("-sha256" in value.key or _near_keys(value.key))
        if digest := _digest(value) if is_ours else value.read(_digest, ""):
            digests[key] = digest
    first = digests.pop(_FIRST_RECORD_TOO, "")
    if first and digests.setdefault(_FIRST_RECORD, first) != first:
        meta[_FIRST_RECORD_TOO].warn(f"is ignored, since it differs from '{_FIRST_RECORD}'")
    return digests


def _digest(value: Value) -> str:
    digest = value.text().lower()
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise value.error("must be 64 hexadecimal digits")
    return digest


def _listed_implementations(meta: Value, directories: Collection[str]) -> dict[str, Value]:
    """Return each one's entry. One that is listed by its name alone has an empty entry."""
    entries: dict[str, Value] = {}
    listed = meta["implementations"].entries()
    for entry in (each for e in listed for each in (e.items() if e.is_text else [e])):
        written = entry if entry.is_text else entry["name"]
        name = _directory_named(written.text(), directories)
        if not entry.is_text:
            entry.warn_of_keys_but(_ENTRY_KEYS)
        if name in entries:
            raise entry.error(f"lists {name} twice")
        if name in ("", ".", "..") or "/" in name:
            raise written.error(f"must be the name of a directory, not '{name}'")
        entries[name] = replace(entry, node=None) if entry.is_text else entry
    return entries


def _read_implementation(
    scheme: Scheme, name: str, own: Value, entry: Value, base: Implementation | None
) -> Implementation:
    """Read one from its IMPL.yml (`own`), its `entry` in META.yml and its `base`."""
    directory = own.path.parent
    root = roots.read(own)
    if unfetched := root.unfetched or (base and base.unfetched):
        waiting = Implementation(scheme, name, directory, (), (), False, (), frozenset())
        return replace(waiting, base=base, unfetched=unfetched)
    options = compiling.read(own, root.directory)
    probes = kernels.named_by(own, root.directory)
    probes = probes or (base.kernels if base else kernels.of_standard(scheme, name))
    tree = sources.read(own, root.directory, options.include_dirs, base, probes)
    origin = root.origin + (roots.state(root.directory, tree.reached) if own["root"] else "")
    claims = own["claims"] or entry["claims"]
    platforms = own["supported_platforms"] or entry["supported_platforms"]
    symmetric = own["symmetric"].choice(("portable", "tuned"), "")
    found = Implementation(
        scheme=scheme,
        name=name,
        directory=directory,
        files=tree.files,
        include_dirs=tree.include_dirs,
        portable_symmetric=symmetric == "portable",
        requirements=platforms.read(settings.requirements, ()),
        claims=claims.read(settings.claims, frozenset()),
        defines=(*settings.defines(own["defines"]), *options.defines),
        origin="; ".join(dict.fromkeys(filter(None, (origin, base.origin if base else "")))),
        api=api.read(own["api"], base.api if base else api.Api()),
        cc=options.cc,
        cflags=options.cflags,
        libraries=options.libraries,
        root=root.directory if root.origin else None,
        hidden=tree.hidden,
        replacements=tree.replacements,
        is_flat=tree.is_flat,
        kernels=probes,
    )
    if base:
        found = replace(
            found,
            base=base,
            portable_symmetric=found.portable_symmetric if symmetric else base.portable_symmetric,
            requirements=_both(found.requirements, base.requirements),
            claims=found.claims if claims else base.claims & _INHERITED_CLAIMS,
            defines=(*base.defines, *found.defines),
            cc=found.cc or base.cc,
            cflags=(*base.cflags, *found.cflags),
            libraries=(*found.libraries, *base.libraries),
        )
    found = sources.with_cpp_sorted(foreign.adapted(found, tree.named), tree)
    return prepared.settled(replace(found, defines=options.still_defined(found.defines)), claims)


def _both(own: tuple[Requirement, ...], base: tuple[Requirement, ...]) -> tuple[Requirement, ...]:
    """Add its base's CPU features to a variant's requirements, since it still runs that code."""
    features = {each.architecture: each.features for each in base}
    merged = (
        replace(each, features=each.features | features.get(each.architecture, frozenset()))
        for each in own
    )
    return tuple(merged) or base
