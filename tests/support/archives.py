"""Makes archives, and holds small ones of the kinds that Python cannot write."""

import lzma
import struct
import tarfile
import warnings
import zipfile
from base64 import b64decode
from io import BytesIO

FILES = {"d/arrêt.txt": "Otters eat urchins.", "b.txt": "Kelp"}
# These hold FILES. bsdtar wrote the 7z and ISO files, and rars the RAR files.
SEVEN_ZIP = b64decode(
    "N3q8ryccAAPq8oNFnQAAAAAAAAAhAAAAAAAAABrOaYwAJ50synI6yxf/V4u5u2iuLQHG5wslOgOrGZg0///eIwAA"
    "AACBMweuD9As9LyfP0dBZcXYr+QLlwpy9hhatg06hxmcfDjUt2dbyvKdvZt7xPa6OzszA611XTbeWpo6qefmRkcC"
    "hKpziBV4acuDAiIlJ2c836gksyTdqfEVQu5K/ZK4uxlinRKUzBmz5GXhJs5f0xZQqMJbEf/vzYAAFwYiAQl7AAcL"
    "AQABIwMBAQVdAACAAAyAwQoBopyiOwAA"
)
ISO = lzma.decompress(
    b64decode(
        "/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4Rf/A09dAABv/f//o7f/Rz5IFXI5YVG4kijmo4YH+e7kHoLTL8U6PAFL"
        "sX7JiopNL6MN2X+m44wjEVPgWRjFdYrid/dE790OjkefKuUNdUG7Q609LBi0BT3LYTAYxkCvb3A+QQUrdFIbsxil"
        "3f4nVuLP9k5QkICIXAQABbnSP+et77C5fRq5NJOtSWEGtX8VzVomQyVpVexvvCkIEEvged+dYAGr6Kxa9LTijXJg"
        "D9yqU3Y3JTCGgaicpu36F37I4+SaYzTWf64dFP5cQkVDdis9kqEhEtNBEqKz4346R8Wx8wL+W34LeyVeAeDxRrI5"
        "GY65F5seLWOAw8Sqvm2h9/6EemVfC4O/SJ8wUpiEF/+qHQvcU6VgcSYobOGsCELeN37t4ea2yeoEJW1LvdPbalMT"
        "alxm0XO0R2vKgj1qgJhZOe6eKsh4u4Dy031Tl8TSewiZPlnS5IYuCwNBpUrFMYPxaaRBhW0A5gdchxLzaFaBQzqz"
        "4gBQOsdqJEkOLcUuatXoKX05/Ou46KiTfiIsmJEC17Caqr2Khu6tNqSp9YATUMszShtGJlVpAb6hmj3ZTe2WP03Z"
        "2av38lJ3EufABCjnumdB7OLQHmfrs0NbvZmSy29FnVrvUruKeZtzamvdatvspB9kqCE1EHaOPikD46susAeUe3Cn"
        "86IyBCBJ2qQtFqtrz315H9U0dHh7PoeZvStkzKv+GDMt+/D4r6/m3w5DP/Z8dZjECLFrfepeCnCCrzt1qqDaj4dT"
        "UYxK4amIM9NTbjmsmo0v/nagFFMMY3fMRT4QjxJjFWhV3EWpot93s9eSzbT8RawDUS6y4yxlKK9I2V32gl5xabK6"
        "HSMZMYdNo9yTx3eC8L4Tc8T274koAlHuY6soH34tsIthOVoQrOi2YGDTuQnHqFVvFmuw70TxQdXDYRc/U/20/Y6V"
        "A+LfYRZAnzRTOeQOQaCbBDODwlD9ntp9u2lo9MBAYhwKY/1fZTTQ2gkL1xsCNi3zsUiFX++LxWxNxZwt3UCEvpUN"
        "HReYXtO78QRrBdQKhcHz6dkCkng6Pd6hRSo50KehUalLjBA7FoA786RtITdR5WKgwBd9pl1UfW8MFQM9Txe6bvNU"
        "gKh3dpm9SehGd5YpbEQj+yTy3AAAAHzsROsqJOjTAAHrBoCwBAATR/18scRn+wIAAAAABFla"
    )
)
RAR = b64decode(
    "UmFyIRoHAQDc3l41AwEABJtSVFYRAwYcBBwAYbehDAAABFJBUlNyYXJzLzAuMTIuMwptYXJrZXItc2NoZW1hPTEK"
    "PsBbJD4CAyMeBBMgymxv8YADAAxkL2FycsOqdC50eHQiAgAFbilWu+hwBHusj40k2gMXz5C91QuKpKysTEUyjYk7"
    "T8eGGzAEH7QoqgSKoMzNjy8d3L/f4zCVgtcpvFZvF6utkTA3AgMjDwQEIHxcALrAAwAFYi50eHQiAgDzUfRoH5Ey"
    "4jXJxDGwPj+ffdZVhdcYU8s1azSYVUyJ1MWTDAAv0hQIOt2J/fx4bBmyOjUDBQAA"
)
LOCKED_RAR = b64decode(
    "UmFyIRoHAQDFGjMyAwEAAJtSVFYRAwYcBBwAYbehDAAABFJBUlNyYXJzLzAuMTIuMwptYXJrZXItc2NoZW1hPTEK"
    "zDtma24CA1QgBBMgCR7uDgAADGQvYXJyw6p0LnR4dDABAAMP5VLnUnhsx5WtLi/77dPT8L9TyBDVi4wKz5jkNVNj"
    "VzmnPJwI1TAj1sKyn+IiAgAJjjBqi7g1zuGJoYn6A+1/KrEB+wFHZxuOxEvChClN0c2Xt6r+XM2lk7HgCBIKLb4J"
    "9v4y6VeDxZO7lyJxBHsGXUXyJGcCA1QQBAQgMGTNkgAABWIudHh0MAEAAw+b7s97vbw2k1/zjVxMOFPs64ei9HYx"
    "xh4WFyeEq+7FiXvTbdaAVYikBmdzxyICANOACXrGqAyz3EFlgw8x7cQC/ub4ouSsHDciuw3lfGyIbGXU++DsKEzA"
    "eaROhHFAIhmyOjUDBQAA"
)
# One with its names encrypted, by py7zr, and one that holds 30 MB of the letter a.
LOCKED_SEVEN_ZIP = b64decode(
    "N3q8ryccAAS2p6KZgAAAAAAAAAAoAAAAAAAAALJBlO/FDBH7SHTXW/hYBiG+rwS13ZLRzUj4F5gcyxAfbbkPvAQo"
    "q+/uqEqDu4NVVPousYwxfGChetZugiltOe9FdQavdC6aI7RFOMmEQ+IofKaAAhKcpIhr3f3jjTXnCvwyXI3L5N7u"
    "EhJl69JbJAY2mD/g9ot20bUBhrb/uUaX+LbSVBcGEAEJcAAHCwEAASQG8QcBElMP2jES+nj7SUXjzGtHQgDozQxl"
    "AAA="
)
SEVEN_ZIP_BOMB = b64decode(
    "N3q8ryccAAPjvk40MwAAAAAAAABfAAAAAAAAACdBu1BCWmg2MUFZJlNZqiUg+QDlycEAgAggAAAIIAAwzAmqadWC"
    "oSjagqEo8XckU4UJCqJSD5ABBAYAAQkzAAcLAQABAwQCAgzhgMPJAAgKAebA0Z4AAAUBEQ0AYQAuAHQAeAB0AAAA"
    "FAoBAP15AmU6m90BEgoBAP15AmU6m90BEwoBAD3o4GQ6m90BFQYBACCApIEAAA=="
)
# A gzip file that unpacks to itself, made by Russ Cox's method.
QUINE = b64decode(
    "H4sICAAAAAAAAHEuZ3oAABQA6/8fiwgIAAAAAAAAcS5negAAFADr/0KIIcQAAAUA+v9CiCHEAAAFAPr/AAUA+v8A"
    "FADr/0KIIcQAAAUA+v8ABQD6/wAUAOv/QoghxAAAFADr/0KIIcQAABQA6/9CiCHEAAAUAOv/QoghxAAAFADr/0KI"
    "IcQAAAAA//8AAAD//wAUAOv/QoghxAAAAAD//wAAAP//ABQA6/9CiCHEAAAAAP//AwBLOynd0gAAAEKIIcQAAAAA"
    "//8DAEs7Kd3SAAAA"
)


def zipped(*files, method=zipfile.ZIP_DEFLATED, **stated):
    """Each file is a name and its content. The keywords overwrite what is said of the first."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files:
            archive.writestr(name, content)
        for field, value in stated.items():
            setattr(archive.filelist[0], field, value)
    return packed.getvalue()


def tarred(*files):
    """Each file is a name, its content, and perhaps its type."""
    with tarfile.open(fileobj=(packed := BytesIO()), mode="w") as archive:
        for name, text, *kind in files:
            member, content = (
                tarfile.TarInfo(name),
                text.encode() if isinstance(text, str) else text,
            )
            member.size, member.type = len(content), next(iter(kind), tarfile.REGTYPE)
            archive.addfile(member, BytesIO(content))
    return packed.getvalue()


def cabinet(name, content):
    """Return a CAB file (MS-CAB) with one uncompressed file."""
    file = struct.pack("<IIHHHH", len(content), 0, 0, 33, 0, 32) + name.encode() + b"\0"
    data = struct.pack("<IHH", 0, len(content), len(content)) + content
    size = 44 + len(file) + len(data)
    header = b"MSCF" + struct.pack("<5I2B5H", 0, size, 0, 44, 0, 3, 1, 1, 1, 0, 0, 0)
    return header + struct.pack("<IHH", 44 + len(file), 1, 0) + file + data


def tnef(*attributes):
    """Each attribute is a level, an id with its type, and a value."""
    return b"\x78\x9f\x3e\x22\1\0" + b"".join(
        struct.pack("<BII", level, name, len(value)) + value + struct.pack("<H", sum(value) % 65536)
        for level, name, value in attributes
    )
