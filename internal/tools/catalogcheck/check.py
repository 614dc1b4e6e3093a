"""Hold the catalog's rows, as JSON on standard input, against the third-party libraries that are installed.

It reports each name and parameter that a row has and its library lacks. With --gaps it lists instead the public
functions that seem to have an effect and have no row, for a person to read before a package is marked complete.
"""

import argparse
import functools
import inspect
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import installed

PLACE = re.compile(
    r"fp|buf|(.*_)?(\w*file|fname|file_?name|filespec|\w*path|pathname|dir|dirname|directory|folder|url|uri|host|store)s?(_or_.*)?",
    re.I,
)
EFFECT = re.compile(
    r"(?<![\w.])open\(|urlopen\(|urlretrieve\(|requests\.(get|post)\(|subprocess\.\w+\(|os\.(system|remove|unlink|makedirs|mkdir|listdir|walk)\("
    r"|shutil\.(rmtree|copy|move)|pickle\.loads?\(|webbrowser\.open|(?<![\w.])(eval|exec)\("
)
DOCSTRING = re.compile(r'""".*?"""', re.S)
OTHER_VERSIONS = Path(__file__).with_name("other-versions.txt")
# Python's own list leaves out its tests, some of which start processes on import.
STANDARD = sys.stdlib_module_names | {"test"}


@dataclass
class Row:
    File: str
    Line: int
    Imports: list[str] | None
    Pattern: str
    Same: str
    Settled: bool
    Parameters: list[dict[str, Any]] | None


class Library:
    def __init__(self, imports: list[str]) -> None:
        self.names = {name: value for top in imports for name, value in installed.names(top).items()}
        self.by_last_name: dict[str, list[str]] = defaultdict(list)
        for name in self.names:
            self.by_last_name[name.rpartition(".")[2]].append(name)

    def find(self, pattern: str) -> list[str]:
        """List the names that a pattern matches. What a function returns is not known, so any method may be its."""
        if pattern.endswith("()"):  # a call of what another returns
            return [name + "()" for name in self.find(pattern.removesuffix("()"))]
        last = pattern.rpartition(".")[2]
        lasts = filter(expression(last).fullmatch, self.by_last_name) if re.search("[*~]", last) else [last]
        candidates = [name for each in lasts for name in self.by_last_name.get(each, [])]
        matches = expression(pattern).fullmatch
        found = [name for name in candidates if matches(name) or matches(name.replace("()", ""))]
        maker, call, _ = pattern.partition("()")
        if (
            not found
            and call
            and any(pattern.count(".") > maker.count(".") + 1 or not inspect.isclass(self.names.get(m)) for m in self.find(maker))
        ):
            return [name for name in candidates if "()" in name]
        return found


@functools.cache
def expression(pattern: str) -> re.Pattern[str]:
    wildcards = {"?.": r".*\(\)\.", "**.": r"([^(]*\.)?", "~.": r"(.*\.)?", "**": "[^(]*", "*": "[^(.]*", "~": ".*"}
    return re.compile("".join(wildcards.get(part) or re.escape(part) for part in re.findall(r"\?\.|\*\*\.?|~\.?|.", pattern)))


def parts_of(pattern: str) -> set[str]:
    return set(re.findall(r"[A-Za-z0-9*]+", pattern))


def takes(function: object, parameter: dict[str, Any]) -> bool:
    real = installed.parameters(function)
    if real is None:
        return True
    position, keywords = parameter["Position"], parameter["Keywords"]
    if position < 0:
        return any(p.name in keywords or p.kind is p.VAR_KEYWORD for p in real)
    if any(p.kind is p.VAR_POSITIONAL for p in real[: position + 1]):
        return True
    return position < len(real) and (real[position].name in keywords or real[position].kind is real[position].POSITIONAL_ONLY)


def faults(library: Library, alternatives: list[Row]) -> Iterator[tuple[str, str]]:
    """Judge the patterns that one row's braces make. Not every combination need exist, but each part must be in one."""
    found = {row.Pattern: library.find(row.Pattern) for row in alternatives}
    parts = {part for pattern, names in found.items() if names for part in parts_of(pattern)}
    for row in alternatives:
        if not parts_of(row.Pattern) <= parts:
            yield row.Pattern, "does not exist"
        functions = [library.names.get(name) for name in found[row.Pattern]]
        for parameter in row.Parameters or []:
            if functions and not any(takes(function, parameter) for function in functions):
                real = ", ".join(p.name for p in (installed.parameters(functions[0]) or [])[:8])
                yield row.Pattern, f"has no parameter {'|'.join(parameter['Keywords'])} there: ({real})"


def gaps(library: Library, rows: list[Row]) -> Iterator[str]:
    listed = {name for row in rows if row.Settled for name in library.find(row.Pattern)}
    yield from other_spellings(library, rows, listed)
    seen = {id(library.names.get(name)) for name in listed}
    for name in sorted(library.names, key=lambda name: (name.count("."), name)):
        function = library.names[name]
        if id(function) in seen or not (inspect.isroutine(function) or inspect.isclass(function)):
            continue
        home = str(getattr(function, "__module__", None) or name).lstrip("_")
        identity = id(getattr(function, "__func__", function))
        if identity in seen or not home.startswith(name.partition(".")[0]):
            continue
        seen.add(identity)
        real = [p.name for p in installed.parameters(function) or []]
        if hints := [p for p in real if PLACE.fullmatch(p)] + effects_in(function):
            yield f"{name}({', '.join(real[:4])}) {' '.join(hints)}"


def other_spellings(library: Library, rows: list[Row], listed: set[str]) -> Iterator[str]:
    """Find what has a row under the name that its package exports, and none in the public module that defines it."""
    same = tuple(f"{row.Pattern}." for row in rows if row.Same)
    # A last name that is a wildcard also takes what its module merely imports.
    spelt = {name for row in rows if row.Settled and not row.Pattern.endswith(("*", "~")) for name in library.find(row.Pattern)}
    missing: dict[str, str] = {}
    for name in sorted(spelt):
        owner, call, method = name.partition("()")
        value = library.names.get(owner)
        if inspect.isclass(value) or inspect.isfunction(value):
            home = f"{value.__module__}.{value.__name__}"
            spelling = home + call + method
            if spelling in library.names and spelling not in listed and not f"{home}.".startswith(same):
                missing.setdefault(home, f"{spelling} is {name}")
    yield from missing.values()


def effects_in(function: object) -> list[str]:
    try:
        source = inspect.getsource(function.__init__ if inspect.isclass(function) else function)  # type: ignore[arg-type]
    except Exception:
        return []
    return sorted({found[0] for found in EFFECT.finditer(DOCSTRING.sub("", source))})


def is_judged(row: Row, imports: list[str], present: list[str]) -> bool:
    top = row.Pattern.partition(".")[0]
    if top == "?":
        return bool(present) and present == imports  # the method may be of any library of its file
    return "._" not in row.Pattern and any(map(expression(top).fullmatch, present)) and not installed.is_elsewhere(row.Pattern)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gaps", action="store_true")
    parser.add_argument("imports", nargs="*", help="import names; by default, all that the catalog has")
    args = parser.parse_args()
    files: dict[str, list[Row]] = defaultdict(list)
    for row in json.load(sys.stdin):
        files[row["File"]].append(Row(**row))
    # A library that fails to import has no names, and so would seem to have no gaps.
    if missing := [top for top in args.imports if not installed.load(top)]:
        sys.exit(f"cannot import {', '.join(missing)}")
    if args.gaps:
        for top in args.imports:
            rows = [
                row for rows in files.values() for row in rows if any(fnmatchcase(top, each) for each in row.Imports or [top])
            ]
            print(*gaps(Library([top]), rows), sep="\n")
        return 0
    excused: dict[str, list[str]] = defaultdict(list)
    for file, *words in map(str.split, OTHER_VERSIONS.read_text().splitlines()):
        excused[file] += words
    checked = failed = libraries = 0
    for file, rows in files.items():
        imports = [top for each in rows[0].Imports or [] for top in installed.family(each) if top not in STANDARD]
        present = [top for top in imports if top in (args.imports or imports) and installed.load(top)]
        library = Library(present)
        libraries += len(present)
        lines: dict[int, list[Row]] = defaultdict(list)
        for row in rows:
            if is_judged(row, imports, present):
                lines[row.Line].append(row)
        for line, alternatives in lines.items():
            checked += len(alternatives)
            for pattern, fault in dict.fromkeys(faults(library, alternatives)):
                if set(re.findall(r"\w+", pattern)).isdisjoint(excused[file]):
                    failed += 1
                    print(f"{file}:{line}: {pattern} {fault}", flush=True)
    print(f"{checked} names of {libraries} libraries checked, {failed} faults")
    return 1 if failed or not checked else 0


if __name__ == "__main__":
    sys.exit(main())
