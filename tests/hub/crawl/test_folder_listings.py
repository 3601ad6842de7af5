"""What a hub makes of a folder's listings."""

from datetime import date

import pytest
from sqlalchemy import select, update

from hushfind.sql.tables import documents, urls, versions
from hushfind.wire.documents import Document
from hushfind.wire.sites import NewSite
from hushfind.wire.work import Listing, Report
from tests.support.hubs import deliver, take


@pytest.fixture
async def list_as(hub, tmp_path):
    """Report a listing and its files. Return whether each document that is left was news."""

    async def list_as(*names, file_system="drive", unread=()):
        await hub.sites.recrawl(site.id)
        (lease,) = await take(hub, local=True)
        files = dict.fromkeys(names, "1")
        listing = Listing(files=files, unread=dict(unread), file_system=file_system)
        await deliver(hub, Report(lease=lease.id, listing=listing))
        while leases := await take(hub, local=True):
            for each in leases:
                document = Document(text=each.url, published=date(2199, 1, 1))
                await deliver(hub, Report(lease=each.id, document=document))
        held = select(documents.c.url, versions.c.news).where(
            versions.c.document_id == documents.c.id, documents.c.content.is_not(None)
        )
        return {url.removeprefix(site.scope): news for url, news in await hub.database.rows(held)}

    (tmp_path / "papers").mkdir()
    site = await hub.sites.add(NewSite(source=str(tmp_path / "papers")))
    return list_as


async def test_files_that_only_an_upgrade_lets_in_are_no_news(hub, list_as):
    await list_as("old.pdf")
    as_migrated = update(urls).filter_by(depth=0).values(baseline=True)
    await hub.database.write(lambda connection: connection.execute(as_migrated))
    await list_as(file_system="unplugged")

    await list_as("old.pdf", "old.eml", "new.pdf")
    news = await list_as("old.pdf", "old.eml", "new.pdf", "new.eml")

    assert news == {"old.pdf": False, "old.eml": False, "new.pdf": True, "new.eml": True}


async def test_a_stray_file_under_a_mount_point_withdraws_nothing(list_as):
    await list_as("a.eml", "b.eml")
    assert len(await list_as("NOT_MOUNTED", file_system="root")) == 2
    assert list(await list_as("a.eml", file_system="the drive, mounted anew")) == ["a.eml"]


async def test_a_subfolder_keeps_its_documents_only_while_it_is_unreadable(hub, list_as):
    await list_as("a.pdf", "hr/b.pdf")
    assert len(await list_as("a.pdf", unread={"hr/": "unreadable-folder"})) == 2
    assert (await hub.sites.all())[0].urls.failed == 1
    assert len(await list_as("a.pdf", unread={"hr": "link"})) == 1
    assert (await hub.sites.all())[0].urls.failed == 0
