"""Telling a false text layer from text that is merely unusual."""

import string

import pytest

from hushfind.fetcher.convert.pdf.garbling import seems_false

PROSE = {
    "en": "The commission found that the dealer had failed to keep proper records of its trades "
    "with clients, and ordered that its registration be suspended until the penalty is paid.",
    "fr": "Le tribunal constate que le courtier a omis de tenir les registres exigés par la loi, "
    "et ordonne que son inscription soit suspendue jusqu'au paiement de la pénalité imposée.",
    "de": "Die Geschäftsführung schreibt, dass Rechtsstreitigkeiten über Höchstpreise und "
    "Selbstschutzpflichten schriftlich durch das Schiedsgericht entschieden werden müssen.",
    "pl": "Komisja stwierdziła, że przedsiębiorstwo nie prowadziło wszystkich wymaganych ksiąg, "
    "i wstrzymała bezwzględnie jego działalność przez trzy miesiące.",
    "cs": "Soud ve čtvrtek rozhodl, že trh s krmivy skrz naskrz ovládl zmrzlý prst státních úřadů.",
    "vi": "Ủy ban nhận thấy rằng người được cấp phép đã không lưu giữ những hồ sơ cần thiết.",
    "ru": "Комиссия установила, что общество не вело обязательных записей о сделках, и "
    "приостановила действие его государственной регистрации до уплаты штрафа.",
    "el": "Η επιτροπή διαπίστωσε ότι η εταιρεία δεν τηρούσε τα απαιτούμενα βιβλία συναλλαγών.",
    "zh": "委员会认定该交易商没有依法保存客户交易记录，并决定暂停其注册资格。",
    "zh-Hant": "委員會認定該交易商沒有依法保存客戶交易記錄，並決定暫停其註冊資格。",
    "ja": "委員会は、当該業者が顧客との取引記録を適切に保存していないと認定し、登録を停止した。",
    "ko": "위원회는 해당 업자가 고객과의 거래 기록을 보관하지 않았다고 판단하고 등록을 정지하였다.",
}
TABLES = [
    "Date of birth □□ □□ □□□□ □□ □□ □□□□ □□ □□ □□□□ Why?? ───── ─── ──",
    "2019 1,204 (37) 12.5% $9,100\n" * 30,
    "FDIC FRB OCC SEC CFTC CFPB NCUA FHFA MSFT NVDA TSLA BRK JPM XOM PFE KMB\n" * 3,
    "sha256 9f86d081884c7d659a2feaa0c55ad015 https://www.xkcd.example/pdfs/qtrly_rpt\n" * 5,
    "\uf0b7 Fees\n\uf0b7 Forms\nContents " + "\uf02e" * 40 + " and so on" * 40,
]


def shifted(text, by, among=string.ascii_lowercase):
    return text.lower().translate(str.maketrans(among, among[by:] + among[:by]))


@pytest.mark.parametrize("text", [*PROSE.values(), *TABLES])
def test_sound_text_is_left_alone(text):
    assert not seems_false(text)


@pytest.mark.parametrize("language", ["en", "fr", "de", "pl"])
def test_letters_that_are_shifted_by_any_amount_are_noticed(language):
    assert [by for by in range(1, 26) if not seems_false(shifted(PROSE[language], by))] == []


@pytest.mark.parametrize(
    "text",
    [
        "WKH FRPPLVVLRQ",
        PROSE["en"] * 9 + shifted(PROSE["en"], 3) + PROSE["en"] * 9,
        PROSE["en"] * 9 + " \ue001\ue002\ue003 \ue004\ue005\ue006\ue001 \ue007\ue002\ue008",
        PROSE["ru"].encode("cp1251").decode("cp1252"),
        "".join(chr(ord(each) - 470) if each.isalpha() else each for each in PROSE["ru"]),
        shifted(PROSE["ru"], 7, "абвгдежзийклмнопрстуфхцчшщъыьэюя"),
        "".join(chr(ord(each) + 7) for each in PROSE["zh"]),
        "".join(chr(ord(each) * 37 % 4000 + 900) for each in PROSE["ja"]),
        "".join("?" if each.isalpha() else each for each in PROSE["en"]),
        "".join(chr(ord(each) + 0x26E0) if each.isalpha() else each for each in PROSE["en"]),
    ],
    ids=range(10),
)
def test_other_false_layers_are_noticed(text):
    assert seems_false(text)
