"""Prints as JSON what a system's loader would read in an ELF, PE or Mach-O file: describe-binary.py FILE."""

import hashlib
import json
import struct
import sys
from pathlib import Path

import lief


def describe_elf(binary):
    versions = [version.name for library in binary.symbols_version_requirement for version in library.get_auxiliary_symbols()]
    return {
        "isLibrary": binary.header.file_type.name == "DYN",
        "cpu": binary.header.machine_type.name,
        "exports": [symbol.name for symbol in binary.exported_symbols],
        "imports": [symbol.name for symbol in binary.imported_symbols],
        "libraries": list(binary.libraries),
        "glibcVersions": [name.removeprefix("GLIBC_") for name in versions],
        "pageSize": min(segment.alignment for segment in binary.segments if segment.type.name == "LOAD"),
    }


def describe_pe(binary):
    header = binary.optional_header
    return {
        "isLibrary": binary.header.has_characteristic(lief.PE.Header.CHARACTERISTICS.DLL),
        "cpu": binary.header.machine.name,
        "exports": [entry.name for entry in binary.get_export().entries],
        "imports": [entry.name for library in binary.imports for entry in library.entries],
        "libraries": [library.name.lower() for library in binary.imports],
        "minimumSystem": f"{header.major_subsystem_version}.{header.minor_subsystem_version}",
    }


def describe_mach_o(binary, data):
    signature = binary.code_signature
    return {
        "isLibrary": binary.header.file_type.name == "DYLIB",
        "cpu": binary.header.cpu_type.name,
        "exports": [symbol.name.removeprefix("_") for symbol in binary.exported_symbols],
        "imports": [symbol.name.removeprefix("_") for symbol in binary.imported_symbols],
        "libraries": [library.name for library in binary.libraries if library.command.name != "ID_DYLIB"],
        "minimumSystem": ".".join(map(str, binary.build_version.minos[:2])),
        "signature": "none" if signature is None else "valid" if signature_fits(data, signature.data_offset) else "broken",
    }


def signature_fits(data, start):
    """An ad hoc signature is a directory with the SHA-256 of each page before it. Apple silicon checks every one."""
    (count,) = struct.unpack_from(">I", data, start + 8)
    blobs = dict(struct.unpack_from(">II", data, start + 12 + 8 * index) for index in range(count))
    directory = start + blobs[0]
    hashes, _, _, pages, limit, _, _, _, page_bits = struct.unpack_from(">5I4B", data, directory + 16)
    signed, size = data[:limit], 1 << page_bits
    expected = b"".join(hashlib.sha256(signed[at : at + size]).digest() for at in range(0, limit, size))
    return limit == start and data[directory + hashes :][: 32 * pages] == expected


def describe(path):
    binary = lief.parse(path)
    if isinstance(binary, lief.ELF.Binary):
        return {"format": "ELF", **describe_elf(binary)}
    if isinstance(binary, lief.PE.Binary):
        return {"format": "PE", **describe_pe(binary)}
    return {"format": "Mach-O", **describe_mach_o(binary, Path(path).read_bytes())}


lief.logging.disable()
print(json.dumps(describe(sys.argv[1])))
