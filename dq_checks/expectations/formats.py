"""Named formats of text."""

from typing import Annotated, Literal

from dq_checks.binding import Table
from dq_checks.expectations.values import ValueRule
from dq_checks.options import AnyCase
from dq_checks.rules import Claim
from dq_checks.sql import Sql

_HEX = "[0-9A-Fa-f]"
# The blocks of the world's scripts, without those of spaces, punctuation and invisible characters.
_LETTER = r"[A-Za-z0-9\x{c0}-\x{167f}\x{1681}-\x{1fff}\x{2c00}-\x{2dff}\x{3005}-\x{3007}\x{3041}-\x{d7ff}]"
_PORT = "([0-5]?[0-9]{1,4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])"
_LABEL = rf"{_LETTER}+(-+{_LETTER}+)*"
_ATOM = rf"({_LETTER}|[!#$%&'*+/=?^_`{{|}}~-])+"
_OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_IPV4 = rf"({_OCTET}\.){{3}}{_OCTET}"
_LEAP_YEAR = "([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)"
_DAY = "((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)"


def _ipv6() -> str:
    """Eight groups, or fewer around one `::`. The last two may be written as an IPv4 address."""
    group = f"{_HEX}{{1,4}}"
    forms = [f"({group}:){{6}}({group}:{group}|{_IPV4})"]
    for before in range(8):
        head = f"({group}:){{{before}}}:" if before else "::"
        room = 7 - before
        tails = [f"({group}:){{0,{room - 1}}}{group}"] if room else []
        tails += [f"({group}:){{0,{room - 2}}}{_IPV4}"] if room > 1 else []
        forms.append(f"{head}({'|'.join(tails)})?" if tails else head)
    return f"({'|'.join(forms)})"


PATTERNS = {
    "email": rf"{_ATOM}(\.{_ATOM})*@{_LABEL}(\.{_LABEL})+",
    "uuid": f"{_HEX}{{8}}(-{_HEX}{{4}}){{3}}-{_HEX}{{12}}",
    "url": rf"[A-Za-z][A-Za-z0-9+.-]*://([^\s/@]+@)?({_LABEL}(\.{_LABEL})*|\[[0-9A-Fa-f:.]+\])(:{_PORT})?([/?#]\S*)?",
    "ipv4": _IPV4,
    "ipv6": _ipv6(),
    "ip_address": f"{_IPV4}|{_ipv6()}",
    "iso_date": f"[0-9]{{4}}-{_DAY}|{_LEAP_YEAR}-02-29",
}


class MatchesFormat(ValueRule, names=["expect_column_values_to_match_format"]):
    """Every value is, as a whole, of the format. A URL has a scheme and a host; an ISO date is in the calendar."""

    format: Annotated[Literal["email", "uuid", "url", "ip_address", "ipv4", "ipv6", "iso_date", "json"], AnyCase]

    def name_parts(self) -> list[str]:
        return [self.column_name, "is", self.format]

    def claim(self) -> Claim:
        return Claim(self.column_name, f"a valid {self.format.replace('_', ' ')}")

    def holds(self, table: Table, value: Sql) -> Sql:
        if self.format == "json":
            return table.dialect.is_json(value)
        return table.dialect.matches(value, f"^({PATTERNS[self.format]})$")
