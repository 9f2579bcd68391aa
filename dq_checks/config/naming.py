"""Names of checks. Dagster keeps history by name, so a change here orphans users' history."""

import re
import unicodedata
from collections import Counter
from hashlib import sha256

from dq_checks.config.suite import Check, Suite
from dq_checks.errors import Problem
from dq_checks.expectations.base import without_numbers
from dq_checks.sensitivity import Sensitivity, without_values

_LONGEST = 80
_OPERATORS = {"<=": "le", ">=": "ge", "<>": "ne", "!=": "ne", "<": "lt", ">": "gt", "=": "is", "+": "plus"}
_OPERATOR = re.compile("|".join(map(re.escape, _OPERATORS)))


def name_checks(suite: Suite, problems: list[Problem]) -> None:
    """Given names are settled first, so that a default name never takes one of them."""
    taken: dict[tuple[str, str], Check] = {}
    twins: Counter[tuple[str, str]] = Counter()
    for check in sorted(suite.checks, key=lambda check: not check.options.name):
        given = check.options.name
        check.name = wanted = _allowed(given) if given else _default_name(check, suite)
        # Dagster makes one output name of `x.y` and `x_y`.
        while first := taken.get((check.asset, check.name.replace(".", "_"))):
            if given:
                problems.append(check.place.saying(f"the name '{given}' is taken by the check at {first.place}"))
                break
            twins[check.asset, wanted] += 1
            check.name = f"{wanted}_{twins[check.asset, wanted] + 1}"
        if check.name != wanted and check.options.enabled:
            message = f"is called '{check.name}' by its position; give it a name, so that its history stays its own"
            suite.advice.append(check.place.saying(f"this check {message}"))
        taken[check.asset, check.name.replace(".", "_")] = check


def _default_name(check: Check, suite: Suite) -> str:
    options = check.options
    parts = [
        *["each"] * bool(check.column_pattern),
        *check.name_parts,
        *(other.rpartition("/")[2] for other in check.others),
    ]
    parts += ["by", *options.group_by] if options.group_by else []
    parts += ["where", *options.filters] if options.filters else []
    for rendered, stable in check.trace.stable_text.items():
        parts = [stable if without_numbers(rendered) == without_numbers(part) else part for part in parts]
    # Not the suite's own sensitivity: hiding all values must not rename checks.
    sensitivity = Sensitivity(suite.assets[check.asset].sensitive)
    parts = [
        bare if (bare := without_values(part, "")) == part or sensitivity.covers_text(part) else part for part in parts
    ]
    words = _OPERATOR.sub(lambda match: f" {_OPERATORS[match[0]]} ", " ".join(parts))
    plain = _without_accents(words).lower()
    name = "_".join(re.findall(r"[a-z0-9]+", plain))
    if len(name) <= _LONGEST and not re.search(r"[^\W\x00-\x7f]", plain):
        return name
    return f"{name[: _LONGEST - 7].rstrip('_')}_{_digest(plain)}"


def _allowed(name: str) -> str:
    plain = _without_accents(name)
    allowed = re.sub(r"[^A-Za-z0-9_.]+", "_", plain)
    return f"{allowed.strip('_')}_{_digest(plain)}".lstrip("_") if re.search(r"[^\W\x00-\x7f]", plain) else allowed


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def _digest(text: str) -> str:
    return sha256(" ".join(text.split()).encode()).hexdigest()[:6]
