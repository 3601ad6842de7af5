"""The number of a list's item, as it is shown."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


def numeral(number: int, style: str) -> str:
    """Spell a number in a style such as `decimal`, `lower_alpha` or `upper_roman`."""
    spelled = str(number)
    if style.endswith("alpha") and 0 < number <= 26:
        spelled = chr(ord("a") + number - 1)
    elif style.endswith("roman") and 0 < number < 4000:
        spelled = ""
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            spelled += letters * count
    return spelled.upper() if style.startswith("upper") else spelled
