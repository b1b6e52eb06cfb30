"""Which properties are never read: secrets, and those that the configuration leaves out."""

import re
from collections.abc import Collection, Iterable

from kgstore.schema import Overrides

_SECRETS = (
    "pass(word|wd|phrase|code)s?|pwd|pw(?=_?(hash|salt))|pass(?=_?(hash|salt))|secrets?|credentials?|"
    "(api|access|private|priv|secret|signing|encryption|ssh|auth|session|licen[cs]e|master|client)_?keys?|"
    "(access|refresh|api|auth|bearer|session|reset|oauth|csrf)_?tokens?|token|jwt|t?otp|"
    "(recovery|backup|security|verification|pin)_?codes?|security_?answers?|"
    "ssn|social_?security|national_?insurance|"
    "(credit|debit|payment)_?card|(card|cc)_?(numbers?|num|no)|cvv2?|cvc2?"
)
_GUISES = (
    "hash(ed|es)?|digest|salt|value|encrypted|enc|plain(text)?|text|hex|b(ase)?64|sha\\d*|md5|bcrypt|pem|"
    "history|hint|old|new|numbers?|num|no|\\d+"
)
# A name must end in the secret, so that `token_count` and `passwordChangedAt` are not secrets.
_SECRET_NAME = re.compile(rf"(^|_|(?=passw|apikey))({_SECRETS})(_?({_GUISES}))*$")
_FLAG = re.compile(r"(has|is|needs|requires|uses)_")
_CONTENT = re.compile(rf"key|code|{_GUISES}")  # a property that holds the very thing its label names
_SECRET_VALUE = re.compile(
    r"\$(2[abxy]?|argon2\w*|scrypt|pbkdf2[\w-]*|[156y])\$\S{20}|pbkdf2[_:]sha|-----BEGIN [A-Z ]*PRIVATE KEY|"
    r"eyJ[\w-]{8,}\.[\w-]{8}|(sk|rk)[-_](live|test|proj)[-_]\w{8}|gh[pousr]_\w{30}|AKIA[0-9A-Z]{16}$|"
    r"\d{3}-\d\d-\d{4}$"
)
_CARD = re.compile(r"[2-6]\d{3}([ -]?\d{4}){3}|3[47]\d\d[ -]?\d{6}[ -]?\d{5}")
CARDS = 4  # one number in ten passes a card's checksum by chance, so it takes this many to tell


def words(name: str) -> str:
    """`passwordHash`, `PASSWORD HASH` and `ns0__password_hash` all end in `password_hash`."""
    split = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", "_", name)
    return re.sub(r"[\W_]+", "_", split.casefold()).strip("_")


def is_secret_name(owner: str, key: str) -> bool:
    """By the property's name, or with its label's as in `ApiKey.value`."""
    own = words(key)
    if _SECRET_NAME.search(own):
        return not _FLAG.match(own)
    label = words(owner)
    if label == "token" and own == "text":  # a word in a sentence
        return False
    return bool(
        _CONTENT.fullmatch(own) and (_SECRET_NAME.search(label) or (label, own) == ("card", "number"))
    )


def holds_secrets(texts: Collection[str]) -> bool:
    """Whether the values look like password hashes, keys, tokens, or card or social security numbers."""
    if 2 * sum(bool(_SECRET_VALUE.match(text)) for text in texts) > len(texts):
        return True
    return len(texts) >= CARDS and all(_CARD.fullmatch(text) and _passes_luhn(text) for text in texts)


def listed(names: Collection[str], owners: Iterable[str], key: str) -> bool:
    """Whether a setting lists the property, as `key` or as `Owner.key`."""
    return key in names or any(f"{owner}.{key}" in names for owner in owners)


def is_secret(overrides: Overrides, owners: Collection[str], key: str) -> bool:
    """Whether the name shows a secret that the configuration does not allow. `owners` are labels or types."""
    named = any(is_secret_name(owner, key) for owner in owners)
    return named and not listed(overrides.allow_secrets, owners, key)


def is_withheld(overrides: Overrides, owners: Collection[str], key: str) -> bool:
    """Whether the property may not be read at all, even as a key or a name."""
    return listed(overrides.exclude_properties, owners, key) or is_secret(overrides, owners, key)


def is_included(overrides: Overrides, owners: Collection[str], key: str) -> bool:
    """Whether the lists of wanted properties, if there are any, have it. Keys and names need not be there."""
    own = [wanted for owner in owners if (wanted := overrides.label(owner).properties) is not None]
    if own:
        return all(key in wanted for wanted in own)
    return overrides.include_properties is None or listed(overrides.include_properties, owners, key)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
