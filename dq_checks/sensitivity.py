"""Decides which columns hold values that no output may show."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from dq_checks.sql.types import UNKNOWN, DataType
from dq_checks.wording import HIDDEN

_WORD_BREAK = re.compile(r"[\W_\d]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_TELLING_NAME = re.compile(
    r"""
    e_?mail | passw(or)?d | passphrase | passport | credit_?card | social_?security | birth_?(date|day)
    | (api|access|private|secret)_?key | (access|auth|refresh|session)token
    | _( (tele|cell|mobile|home|work)?phones?(number|no)? | mobile | msisdn | fax | pwd | passcode | pin | otp
       | secrets? | token | credentials? | ssn | iban | cvv | cvc | dob | date_?of_?birth | salary | surname
       | (first|last|full|given|family|middle|maiden)_?name
       | (card|cc|account|routing|licen[cs]e)_?(number|num|no) | bank_?account | (tax|national)_?id
       | ip | (ip|home|street|billing|shipping|mailing|postal)_?addr(ess)? | address(?!_(id|key|type)_) | street
       )_
    """,
    re.VERBOSE,
)
_LITERAL = re.compile(r"'(?:[^']|'')+'|\$\$.+?\$\$|\b\d{7,}\b", re.DOTALL)


def without_values(text: str, stand_in: str) -> str:
    """A piece of SQL without the literals that could be someone's data."""
    return _LITERAL.sub(stand_in, text)


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """Removes the values of environment variables, except those too short to be a secret, such as a threshold."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) > 3 and not re.fullmatch(r"[-+.\d]{,6}|true|false", secret, re.IGNORECASE):
            # As SQL quotes it, as Python's errors do, and in any case, since options are read in lower case.
            forms = (secret.replace("'", "''"), repr(secret)[1:-1], secret)
            text = re.sub("|".join(map(re.escape, forms)), str(HIDDEN), text, flags=re.IGNORECASE)
    return text


@lru_cache(maxsize=8192)
def name_is_telling(name: str) -> bool:
    """Whether a name says that its column holds personal data or a secret."""
    return bool(_TELLING_NAME.search(f"_{_WORD_BREAK.sub('_', name).lower()}_"))


@dataclass(frozen=True)
class Sensitivity:
    """The sensitive columns of one asset."""

    marks: Mapping[str, bool] = field(default_factory=dict)
    """What the config says, by case-folded name."""
    everything: bool = False

    @cached_property
    def _patterns(self) -> list[tuple[str, bool]]:
        return [(mark, marked) for mark, marked in self.marks.items() if "*" in mark or "?" in mark]

    @cached_property
    def _parts_of_nested(self) -> set[str]:
        """A sensitive field makes its whole struct sensitive."""
        return {part for mark, marked in self.marks.items() if marked and "." in mark for part in mark.split(".")}

    def covers(self, name: str, type: DataType = UNKNOWN) -> bool:
        """`type` matters for a nested column, whose fields have names too."""
        if self.everything:
            return True
        folded = name.casefold()
        if folded in self.marks:
            return self.marks[folded]
        if verdicts := [marked for mark, marked in self._patterns if fnmatchcase(folded, mark)]:
            return any(verdicts)
        if folded in self._parts_of_nested:
            return True
        is_nested = type.name.upper().startswith(("STRUCT", "MAP", "ARRAY<"))
        return any(map(name_is_telling, [name, *type.fields, *[type.name] * is_nested]))

    def covers_text(self, text: str) -> bool:
        """Whether a name, or any name within an expression, is sensitive. This needs no catalog."""
        if text.isidentifier():
            return self.covers(text)
        names = [text.strip('"`'), *re.findall(r'"([^"]+)"', text)]
        if names[0].casefold() not in self.marks:
            names += re.findall(r"\w+", re.sub(r"'[^']*'|\"[^\"]*\"", " ", text))
        return any(map(self.covers, names))
