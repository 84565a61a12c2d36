"""`python -m pages.parts.language.update CODE` starts a catalogue, or brings it up to date."""

import sys

from babel.messages import Catalog
from babel.messages.pofile import write_po

from pages.parts.language import catalogue, extraction


def updated(code: str, old: Catalog, source: Catalog) -> Catalog:
    """The source's messages, with the translations that `old` has for them."""
    new = Catalog(
        code,
        header_comment=old.header_comment if len(old) else "# Least Squares Lab",
        project="Least Squares Lab",
        version="",
        msgid_bugs_address="-",
        creation_date=old.creation_date,
        revision_date=old.creation_date,
        last_translator="-",
        language_team="-",
        fuzzy=False,
    )
    for entry in filter(lambda entry: entry.id, source):
        known = old[entry.id]
        words = known.string if known and known.id == entry.id else None
        new.add(entry.id, words, entry.locations).flags.clear()
    return new


def main(code: str) -> int:
    path, source = catalogue.FOLDER / f"{code}.po", extraction.extract()
    new = updated(code, catalogue.load(code).catalogue if path.exists() else Catalog(), source)
    with path.open("wb") as file:
        write_po(file, new, width=0, include_lineno=False)
    faults = list(extraction.faults(new, source))
    print(*faults, f"{len(faults)} of {len(source)} messages need work in {path.name}.", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
