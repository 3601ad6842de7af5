OFFERS = """async () => {
  const { Download } = await import("./page/site/download.js");
  const region = Object.assign(document.createElement("div"), { id: "download" });
  document.body.append(region);
  let firstBytes = 0;
  const download = new Download({
    cost: async () => ({ firstBytes, searchBytes: 0 }),
    load: async () => {},
    refresh: () => new Promise(() => {}),
  });
  await download.ready();
  firstBytes = 900e6;
  await download.update(true);
  region.querySelector("button").focus();
  firstBytes = 950e6;
  await download.update(true);
  const focused = document.activeElement.localName + ": " + document.activeElement.textContent;
  region.querySelector("button").click();
  await download.update(true);
  return [focused, region.textContent];
}"""


async def test_a_repeated_offer_keeps_the_focus_and_stops_once_it_is_taken(blank_page):
    focused, shown = await blank_page.evaluate(OFFERS)

    assert focused == "button: Download 950.0 MB"
    assert shown == "Downloading the newer index…"
