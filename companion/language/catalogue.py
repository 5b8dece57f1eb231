"""Puts messages into words. Each language is a folder of gettext files, one for each area of the product.

web/lib/words.js does the same in the pages, from the same files.
"""

import gettext
import io
import re
from collections.abc import Sequence
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

from msgspec import Struct

from companion.language.message import Message

ENGLISH = "en"
FOLDER = Path(__file__).parent
# Text of our own that is stored in English, such as a card's name, and is translated wherever it is shown.
STORED_AREA = "stored"
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Area(Struct, frozen=True):
    """A message is its wording, or one wording for each plural form."""

    messages: dict[str, str | tuple[str, ...]]
    # A digit for each count from 0 to 199: which form it takes. Higher counts repeat 100 to 199.
    plurals: str


@cache
def languages() -> list[str]:
    return sorted(each.parent.name for each in FOLDER.glob("*/common.po"))


@cache
def areas() -> list[str]:
    return sorted(each.stem for each in (FOLDER / ENGLISH).glob("*.po"))


def best_language(wishes: Sequence[str]) -> str:
    """The first of these tags, such as `pt-BR`, whose language there is a catalogue for."""
    wanted = (re.split("[-_]", tag.lower())[0] for tag in wishes)
    return next((each for each in wanted if each in languages()), ENGLISH)


@cache
def read_area(language: str, name: str) -> Area:
    """Only what this language has translated."""
    from babel.messages.pofile import read_po

    path = FOLDER / language / f"{name}.po"
    catalog = read_po(io.BytesIO(path.read_bytes() if path.exists() else b""), abort_invalid=True)
    messages: dict[str, str | tuple[str, ...]] = {}
    for entry in catalog:
        if entry.id and entry.string and all(entry.string) and not entry.fuzzy:
            key = entry.id if isinstance(entry.id, str) else entry.id[0]
            messages[key] = entry.string if isinstance(entry.string, str) else tuple(entry.string)
    return Area(messages, _plurals(catalog.plural_forms))


@cache
def _plurals(rule: str) -> str:
    """Asks gettext which form each count takes, so that the pages need not evaluate the rule."""
    from babel.messages.catalog import Catalog
    from babel.messages.mofile import write_mo

    catalog, compiled = Catalog(fuzzy=False), io.BytesIO()
    catalog.mime_headers = [("Plural-Forms", rule)]
    catalog.add(("form", "forms"), tuple(map(str, range(catalog.num_plurals))))
    write_mo(compiled, catalog)
    forms = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
    return "".join(forms.ngettext("form", "forms", count) for count in range(200))


def words(value: Any, language: str = ENGLISH) -> str:
    """A message, or one of its parameters, as someone who reads this language would see it."""
    match value:
        case Message(key, parameters) | {"say": key, "with": parameters}:
            wording = _wording(key, parameters.get("count", 0), language)
            return PLACEHOLDER.sub(lambda found: words(parameters[found[1]], language), wording)
        case {"say": key}:
            return _wording(key, 0, language)
        case [*items, before_last, last]:
            start = reduce(partial(_joined, "common.list-more", language), [*items, before_last])
            return _joined("common.list-last", language, start, last)
        case [*items]:
            return "".join(words(each, language) for each in items)
        case str() if language != ENGLISH:
            return stored_words(language).get(value, value)
        case _:
            return "" if value is None else str(value)


def _joined(key: str, language: str, first: object, second: object) -> str:
    return words(Message(key, {"first": first, "second": second}), language)


def _wording(key: str, count: int, language: str) -> str:
    name = key.partition(".")[0]
    area = read_area(language, name)
    if key not in area.messages:
        area = read_area(ENGLISH, name)
    forms = area.messages[key]
    if isinstance(forms, str):
        return forms
    size = abs(int(count))
    return forms[int(area.plurals[size if size < 100 else 100 + size % 100])]


@cache
def stored_words(language: str) -> dict[str, str]:
    """The stored area's translations, by their English."""
    english = read_area(ENGLISH, STORED_AREA).messages
    return {
        str(english[key]): str(each)
        for key, each in read_area(language, STORED_AREA).messages.items()
        if key in english
    }
