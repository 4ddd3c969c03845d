// One run: its decisions on one side, and the chosen one on the other.
"use strict";

const LINE = 28; // pixels; only the lines in sight exist
const PANELS = new Map([
  ["decision", { title: "Decision", make: decisionPanel }],
  ["compare", { title: "Compare", make: comparePanel }],
  ["network", { title: "Network", make: networkPanel }],
]);
const KEYS =
  "Keys: j and k, or ↓ and ↑, step; l and h, or → and ←, change round; ] and [ change run; 1 to 3 choose the tab; / searches, and Esc leaves the box.";

const whoOf = (row) =>
  `player ${row.player}${row.role === "player" ? "" : `, ${spaced(row.role)}`}`;
const momentOf = (row) => row.situation?.name ?? `round ${row.round}, ${whoOf(row)}`;

function decisionList() {
  const lines = el("div");
  const element = el(
    "div",
    { class: "lines", tabindex: 0, role: "listbox", "aria-label": "Decisions", onscroll: draw },
    lines,
  );
  let [rows, chosen] = [[], null];

  function line(row, place) {
    const cells = [row.index, row.round, row.player, spaced(row.role)].map((value) =>
      el("span", null, value),
    );
    const fault = row.invalid ? "invalid" : row.cut_short && "cut short";
    const said = verbatim((((row.invalid ? null : row.choice) ?? row.text) || "").slice(0, 80));
    const reply = el("span", null, fault && el("b", { class: "flag" }, `${fault}: `), said);
    const mass = el("span", { class: FLAGS.low.holds(row) && "flag" }, row.legal_mass?.toFixed(2));
    const attributes = {
      class: row.situation ? "line asked" : "line",
      role: "option",
      "aria-selected": String(row === chosen),
      style: { top: `${place * LINE}px` },
    };
    const name = row.situation?.name;
    const shown = name ? [cells[0], el("span", { title: name }, verbatim(name))] : [cells, reply];
    return el("div", { ...attributes, onclick: () => go({ at: row.index }) }, shown, mass);
  }

  function draw() {
    const first = Math.max(0, Math.floor(element.scrollTop / LINE) - 10);
    const count = Math.ceil(innerHeight / LINE) + 20;
    fill(
      lines,
      rows.slice(first, first + count).map((row, offset) => line(row, first + offset)),
    );
  }

  function update(listed, row) {
    [rows, chosen] = [listed, row];
    lines.style.height = `${rows.length * LINE}px`;
    const top = rows.indexOf(row) * LINE;
    if (top >= 0)
      element.scrollTop = Math.min(
        top - LINE,
        Math.max(element.scrollTop, top + 2 * LINE - element.clientHeight),
      );
    draw();
  }
  return { element, update };
}

function aboutRun(run) {
  function save() {
    const href = URL.createObjectURL(new Blob([run.file]));
    el("a", { href, download: run.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  const settings = flattened(run.about)
    .map(([key, value]) => `${key}: ${value}`)
    .join("\n");
  return el(
    "details",
    { class: "about" },
    el("summary", null, "Outcomes, provenance and the run's file"),
    facts(Object.entries(run.measures).map(([name, value]) => [spaced(name), figure(value)])),
    el("pre", null, verbatim(settings)),
    el("p", null, button(`Save ${run.name}`, save)),
    note(
      el(
        "code",
        null,
        `silica show ${run.task.model} ${run.task.cell} ${run.number} --study ${study.name} --prompts`,
      ),
    ),
  );
}

/** Who sat where, in a run of a population or a mix. */
function seatsOf(run) {
  const seated = run.rows.filter((row) => row.user != null && (row.persona ?? row.member) != null);
  const seats = new Map(seated.map((row) => [`${row.player} ${row.persona}`, row]));
  const text = (title, value) => ({ title, left: true, value, show: (row) => verbatim(value(row)) });
  const persona = (row) => el("span", { class: "prose" }, verbatim(row.system));
  const columns = [
    { title: "Player", value: (row) => row.player },
    text("Model", (row) => row.member ?? run.task.model),
    { title: "Row of the population", value: (row) => row.persona },
    { ...text("Persona", (row) => row.system), show: persona },
  ];
  return (
    seats.size > 0 &&
    el(
      "details",
      { class: "seats" },
      el("summary", null, "Who sat where"),
      sortable(columns, [...seats.values()]),
    )
  );
}

/** `update` follows the address without rebuilding the view, which keeps focus and scrolling. */
function runView(run) {
  const { task, rows } = run;
  const tabs = [...PANELS.keys()].filter((name) => name !== "network" || hasNetwork(run));
  const [list, panels] = [decisionList(), new Map()];
  const [controls, count, heading] = [
    el("div", { class: "controls" }),
    el("p", { class: "note count", role: "status" }),
    el("h2"),
  ];
  const [tabBar, body] = [el("div", { class: "tabs" }), el("div")];
  let [filters, listed, row] = [null, rows, null];

  const toRun = (number) =>
    number >= 0 && number < task.runs && go({ run: number, at: null }, true);
  const toTab = (name) => name && go({ tab: name === "decision" ? null : name });

  /** To the nearest listed decision that differs in `key`; backwards, to the first of its kind. */
  function step(forwards, key) {
    const near = forwards
      ? listed.find((other) => other[key] > row[key])
      : listed.findLast((other) => other[key] < row[key]);
    if (near) go({ at: listed.find((other) => other[key] === near[key]).index });
  }

  function filterControls() {
    const all = (key) => distinct(rows.map((row) => row[key]));
    const players = all("player")
      .sort((a, b) => a - b)
      .map((player) => [player, String(player)]);
    return [
      menu("Player", "player", [["", "All"], ...players], address.player, { at: null }),
      menu(
        "Role",
        "role",
        [["", "All"], ...all("role").map((role) => [role, spaced(role)])],
        address.role,
        { at: null },
      ),
      searchControls({ at: null }),
    ];
  }

  async function update() {
    const now = JSON.stringify([address.player, address.role, sought()]);
    if (now !== filters) {
      const matches = wanted();
      [filters, listed] = [now, rows.filter((row) => matches(run, row))];
      fill(controls, filterControls());
      fill(count, `${figure(listed.length)} of ${counted(rows.length, "decision")}`);
    }
    if (address.at && !rows[+address.at])
      throw new Error(
        `This run has no decision ${address.at}; it holds ${figure(rows.length)}, from 0.`,
      );
    row = address.at ? rows[+address.at] : listed[0];
    list.update(listed, row);
    const tab = tabs.includes(address.tab) ? address.tab : "decision";
    for (const [place, name] of tabs.entries())
      tabBar.children[place].setAttribute("aria-pressed", name === tab);
    fill(
      heading,
      row
        ? [`Decision ${row.index}: ${momentOf(row)}`, flagsOf(row)]
        : "No decision matches",
    );
    if (!row) return fill(body);
    if (!panels.has(tab)) panels.set(tab, PANELS.get(tab).make(run));
    const panel = panels.get(tab);
    if (body.firstChild !== panel.element) fill(body, panel.element);
    await panel.update(row);
    body.querySelector("mark")?.scrollIntoView({ block: "nearest" });
  }

  function press(key) {
    if (!isAddressed(run)) return false; // another view is loading
    const steps = {
      j: [true, "index"],
      k: [false, "index"],
      l: [true, "round"],
      h: [false, "round"],
    };
    const move =
      steps[{ ArrowDown: "j", ArrowUp: "k", ArrowRight: "l", ArrowLeft: "h" }[key] ?? key];
    if (move && row) step(...move);
    else if (key === "]" || key === "[") toRun(run.number + (key === "]" ? 1 : -1));
    else if (/^[1-3]$/.test(key)) toTab(tabs[key - 1]);
    else return false;
    return true;
  }

  const pager = (what, back, forth, atStart, atEnd) =>
    el(
      "span",
      { class: "pager" },
      button("‹", () => press(back), { "aria-label": `Previous ${what}`, disabled: atStart }),
      button("›", () => press(forth), { "aria-label": `Next ${what}`, disabled: atEnd }),
    );
  fill(
    tabBar,
    tabs.map((name) => button(PANELS.get(name).title, () => toTab(name))),
    pager("decision", "k", "j"),
  );
  const isAsked = Boolean(rows[0]?.situation);
  const titles = isAsked ? ["Situation"] : ["Round", "Player", "Role", "Reply"];
  const columns = ["#", ...titles, "Mass"].map((title) => el("span", null, title));
  const element = el(
    "div",
    null,
    el(
      "h1",
      null,
      `${titleOf(task.cell)}, run ${run.number}`,
      pager("run", "[", "]", run.number === 0, run.number === task.runs - 1),
    ),
    aboutRun(run),
    seatsOf(run),
    controls,
    el(
      "div",
      { class: "run" },
      el(
        "section",
        { class: "decisions" },
        el("div", { class: isAsked ? "line head asked" : "line head" }, columns),
        list.element,
        count,
        el("p", { class: "note keys" }, KEYS),
      ),
      el("section", { class: "detail" }, tabBar, heading, body),
    ),
  );
  return { run, element, update, press };
}
