"""Questions, each with a sentence that answers it and one that only has its words."""

QUESTIONS = [
    (
        "how long must records be kept?",
        "Records must be kept for at least five years.",
        "36 Records must be kept as section 5 requires.",
    ),
    (
        "combien de temps dure le bail?",
        "Le bail dure un an, sauf avis contraire.",
        "Le bail dure selon ce que prévoit la loi.",
    ),
    (
        "how much is the mooring fee?",
        "The mooring fee is $250, paid in advance.",
        "The mooring fee is paid within 30 days.",
    ),
    (
        "how many directors sit?",
        "At least three directors sit on the board.",
        "102 (1) The directors sit as subsections 4(2) and 5 provide.",
    ),
    (
        "how often are cranes inspected?",
        "Cranes are inspected every two years.",
        "Cranes are inspected by an engineer.",
    ),
    (
        "when does the lock open?",
        "The lock opens on 1 April for all boats.",
        "The lock opens slowly and may open wide.",
    ),
    (
        "who may revoke a member?",
        "The Minister may revoke a member by order.",
        "A member may be revoked by written order.",
    ),
    (
        "why do ropes fray?",
        "Ropes fray because they rub on the quay.",
        "Ropes fray quickly and must be replaced.",
    ),
]

OFFICES = [
    "An Assistant Privacy Commissioner holds office for a term of five years.",
    "A member who is named by the Warden holds office for a term of two years.",
    "Each director, other than the chairperson, holds office for four years.",
    "The deputy registrar holds office for a term of three years.",
    "The Minister shall appoint an Auditor General to hold office for ten years.",
    "46 A judge of the harbour court may retire at the age of seventy.",
    "The harbour court has nine judges, who sit in spring.",
]
# Each question, and which of those answers it.
TERMS_OF_OFFICE = {
    "how long does the Privacy Commissioner hold office?": None,
    "how long does an assistant privacy commissioner hold office?": 0,
    "how long does the warden hold office?": None,
    "how long does a member hold office?": 1,
    "how long does the chairperson hold office?": None,
    "how long does the director of Zqxwv hold office?": None,
    "how long does the registrar hold office?": None,
    "how long does the auditor general hold office?": 4,
    "how many judges are on the harbour court?": 6,
}
