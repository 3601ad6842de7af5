"""The JavaScript that finds a listing's way to more rows, and takes it."""

# Gives null if there is none that is not spent. `isSure` says that it is clearly a pager.
FIND = r"""({ patterns, arrows, spent, page }) => {
  const [next, pager, widget, postback] = ["next", "pager", "widget", "postback"].map(
    (name) => new RegExp(patterns[name]),
  );
  const CONTROL = `a, button, [onclick], [role=button], [role=link], [data-page],
    input:is([type=submit], [type=button], [type=image])`;
  const PERSONAL = `textarea, [required],
    input:is([type=password], [type=email], [type=file], [type=radio])`;
  const FIELDS = `select,
    input:not([type=hidden], [type=submit], [type=button], [type=image], [type=reset])`;
  const OFF = ":disabled, [aria-disabled=true], [class*=disabled i]";
  const CURRENT = "[aria-current]:not([aria-current=false]), .active, .current, .selected";
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const near = (node, levels = 4) =>
    node && node !== document.body && levels >= 0
      ? [node, ...near(node.parentElement, levels - 1)]
      : [];
  const read = (node, ...names) => names.map((name) => node.getAttribute(name) ?? "");
  const names = (node) =>
    near(node).flatMap((each) => read(each, "id", "class", "aria-label")).join(" ").toLowerCase();
  const text = (node) => (node.localName === "input" ? node.value : node.textContent).trim();
  const posted = (node) => postback.exec(read(node, "href", "onclick").join(" "))?.[1];
  const path = (node) =>
    node.parentElement
      ? `${path(node.parentElement)}/${[...node.parentElement.children].indexOf(node)}`
      : "";

  // The crawl follows a link that has an address by itself.
  const isPlainLink = (node) => {
    if (!/^https?:/.test(node.href ?? "")) return false;
    const [address, fragment] = node.href.split("#");
    return address !== location.href.split("#")[0] || !!document.getElementById(fragment ?? "");
  };

  // In a row of page numbers, the current one is marked or cannot be pressed.
  const isNextNumber = (node) => {
    const number = Number(posted(node) ?? /^\d+$/.exec(text(node))?.[0]);
    if (!number) return false;
    for (const row of near(node.parentElement, 2)) {
      if (row.textContent.replace(/[\d\s]/g, "").length > 60) break;
      const numbers = all("*", row).filter((each) => /^\d+$/.test(text(each)));
      const isStill = (each) => !each.closest(CONTROL) && !each.querySelector(CONTROL);
      const current =
        numbers.find((each) => each.matches(`${CURRENT}, ${OFF}`)) ?? numbers.find(isStill);
      if (current) {
        const isPager = posted(node) || pager.test(names(node)) || !node.closest("tr");
        return isPager && number === Number(text(current)) + 1;
      }
    }
    return (!!posted(node) || pager.test(names(node))) && number === page + 1;
  };

  const saysNext = (node) => {
    const image = node.querySelector("img");
    const labels = [text(node), ...read(node, "aria-label", "title", "alt"), image?.alt ?? ""];
    const bare = (label) => label.toLowerCase().replace(new RegExp(patterns.notLabel, "g"), " ");
    const isIcon = !/[\p{L}\d]/u.test(text(node));
    return (
      posted(node) === "Next" ||
      labels.some((label) => label.length < 80 && next.test(bare(label).trim())) ||
      (isIcon && /next/.test(names(node)) && pager.test(names(node))) ||
      /load.?more|next.?page/i.test(read(node, "id", "class").join(" "))
    );
  };
  const isArrow = (node) =>
    text(node).length === 1 && arrows.includes(text(node)) && pager.test(names(node));

  const isPageMenu = (menu) =>
    /pag/.test(`${menu.name} ${names(menu)}`.toLowerCase()) &&
    menu.selectedIndex + 1 < menu.length &&
    [...menu.options].every((option, at) => Number(/\d+/.exec(option.text)) === at + 1);

  const ROWS = ":is(tr, li):has(a[href]), tr:has(td + td):not(:has(input))";
  const hasCards = (list) =>
    all(":scope > [class]:has(a[href])", list).some(
      (card) => card.className === card.nextElementSibling?.className,
    );
  const precedes = (one, other) =>
    one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING;
  const lists = () =>
    all("table, ul, ol, :has(> :is(article, div)[class] + :is(article, div)[class])").filter(
      (list) =>
        !list.closest("nav, header") &&
        (list.matches("table, ul, ol") ? all(ROWS, list).length > 1 : hasCards(list)),
    );
  const isPersonal = (form) => all(PERSONAL, form).some((field) => field.checkVisibility());
  const isPageField = (field) =>
    /(?:^|\W|_|ddl|txt|current)(?:page|pg)|^(?:p|offset|start)$/i.test(field.name ?? "") &&
    /^\d+$|next/i.test(field.value);

  // A questionnaire has a Next button too. It stands after fields, where a pager's is after rows.
  const judge = (control, form) => {
    const around = near(control).concat(document.body).slice(0, 4);
    const rows = lists();
    const above = rows.findLast(
      (list) => precedes(list, control) && around.some((each) => each.contains(list)),
    );
    const isNamed = pager.test(names(control));
    if (!form) return { asks: false, isPager: isNamed || !!above };
    const isQuestion = (field) =>
      field.checkVisibility() && !isPageField(field) && !/pag/i.test(field.name + names(field));
    const isBetween = (field) =>
      precedes(field, control) && !(above && (above.contains(field) || precedes(field, above)));
    const questions = all(FIELDS, form).filter(isQuestion);
    const isUnsure = !(isNamed && rows.length);
    const asks = isPersonal(form) || (isUnsure && questions.some(isBetween));
    // Any button of a form that wraps the whole page would send its hidden fields.
    const hidden = all(CONTROL, form).length <= 4 ? all("input[type=hidden]", form) : [];
    const sendsPage = isPageField(control) || (!questions.length && hidden.some(isPageField));
    const isPager = isNamed || (sendsPage && rows.length > 0) || form.contains(above ?? null);
    return { asks, isPager: isPager && !asks };
  };

  const controls = all(CONTROL).filter((node) => !isPlainLink(node));
  const isUsable = (node) =>
    node.checkVisibility({ visibilityProperty: true }) &&
    !near(node, 1).some((each) => each.matches(OFF)) &&
    !widget.test(names(node));
  // What every row has, such as "Show more", opens that row.
  const worded = controls.filter(saysNext);
  const isRare = (node) => worded.filter((each) => text(each) === text(node)).length <= 4;
  const ways = [
    ...worded.slice(0, 50).filter(isRare),
    ...controls.filter(isNextNumber),
    ...controls.filter(isArrow),
    ...all("select").filter(isPageMenu),
  ];
  const name = (node) => `${path(node)} ${text(node)}`;
  const control = ways.find((node) => isUsable(node) && !spent.includes(name(node)));
  const state = window[Symbol.for("hushfind")];
  if (control) {
    const form = control.form ?? control.closest("form");
    const { asks, isPager } = judge(control, form);
    const isSure = !!posted(control) || isPager;
    const submits = control.form && control.type !== "button";
    const isInForm = !!form && (asks || submits || /submit|postback/i.test(control.outerHTML));
    state.turn = () => {
      // Its script may reach for a form that is not its own.
      for (const other of all("form").filter((each) => each !== form && isPersonal(each))) {
        other.submit = other.requestSubmit = () => {};
        other.addEventListener("submit", (event) => event.preventDefault());
      }
      if (control.localName !== "select") return control.click();
      control.selectedIndex += 1;
      control.dispatchEvent(new Event("change", { bubbles: true }));
    };
    return { name: name(control), isButton: true, isSure, isInForm };
  }

  const hasMore = (node) => node.scrollHeight > node.clientHeight + 1;
  const boxes = all("div, main, section, ul, tbody").filter(
    (node) => hasMore(node) && /auto|scroll/.test(getComputedStyle(node).overflowY),
  );
  if (spent.includes("scroll")) return null;
  state.turn = async () => {
    const root = document.documentElement;
    // A list that is too short to scroll may still wait for the event.
    for (const top of [0, 1e9]) {
      for (const box of [document.scrollingElement, ...boxes]) {
        box?.scrollTo({ top, behavior: "instant" });
      }
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      // Observers are told later still, and a page may read only the first of what piles up.
      await new Promise((done) =>
        new IntersectionObserver((_, own) => done(own.disconnect())).observe(root),
      );
    }
    document.dispatchEvent(new Event("scroll", { bubbles: true }));
  };
  return { name: "scroll", isButton: false, isSure: false, isInForm: false };
}"""

TAKE = """() => {
  const state = window[Symbol.for("hushfind")];
  state.watchedUntil = performance.now() + 500;
  return state.turn();
}"""
