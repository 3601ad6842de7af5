"""A small act with one section of several passages, among notices that have no sections."""

ACT = "https://laws.example/harbour-act"
LONG = [
    f"({n}) The keeper of berth number{n} shall " + "keep the quay clear of nets and ropes, " * 9
    for n in range(1, 41)
]
LONG = [line + "at all times." for line in LONG]
FEES = ["2 (1) The mooring fee is $25 a night.", "(2) A dinghy pays half."]
TEXT = "\n".join(
    [
        *("Short title", "1 This Act may be cited as the Harbour Act.", "Fees", *FEES),
        *("Duties", f"3 {LONG[0]}", *LONG[1:]),
        *("Penalties", "4 Whoever obstructs the lighthouse is liable to a fine."),
        *("Repeal", "5 The Wharf Act is repealed."),
    ]
)
NOTICES = [
    {"url": f"https://port.example/{n}", "title": f"Notice {n}", "text": f"Tide table item{n}."}
    for n in range(25)
]
DOCUMENTS = [{"url": ACT, "title": "Harbour Act", "text": TEXT}, *NOTICES]


def shapes(exchanges):
    """Return all that a server can tell requests apart by, but for their times."""
    return [(e.path, str(e.headers), len(e.body), e.answer_bytes) for e in exchanges]
