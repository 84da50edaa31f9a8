"""What gettext's conventions mean, in a PO file or in XLIFF that was made from one."""

import gettext
import re
from contextlib import suppress

# GNOME and KDE ask for the translators' names as if they were a translation.
CREDITS = re.compile(
    r"translator[-_]credits|Your (names|emails)|_: (NAME|EMAIL) OF TRANSLATORS\n.*|ROLES_OF_TRANSLATORS"
)
ARE_CREDITS = "the translators' credits"
OTHER_PLURALS = "plural forms that translate neither original form"

# Which translation belongs to the English singular, and which to the plural.
type Forms = tuple[int, int | None]


def plural_forms(header: str) -> Forms | None:
    """The forms that a Plural-Forms header selects, or None if it has no rule that works.

    The plural is sought from 3 on, since 0 and 2 may have forms that say "no files" and "a pair of files".

    >>> plural_forms("nplurals=4; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : 3;")
    (1, 3)
    """
    if rule := re.search(r"\bplural\s*=([^;\n\\]+)", header):
        with suppress(ValueError, SyntaxError, ZeroDivisionError):
            form = gettext.c2py(rule[1].strip())
            return form(1), next((form(n) for n in range(3, 101) if form(n) != form(1)), None)
    return None
