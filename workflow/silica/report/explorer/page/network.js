// Replaying a run round by round, for any game whose players meet one another.
"use strict";

const COLOURS = [
  "#0173b2",
  "#de8f05",
  "#029e73",
  "#d55e00",
  "#cc78bc",
  "#8c5a32",
  "#56b4e9",
  "#a39a00",
  "#5e4fa2",
  "#c2185b",
];
const OTHER = "#7b848c";
const REPLAY_SECONDS = 20;
const TIMELINE_POINTS = 400;

const hasNetwork = (run) =>
  run.society ||
  (run.rows.some((row) => row.other != null) &&
    distinct(run.rows.map((row) => row.player)).length > 2);

/** Where each of `members` stands on the circle. */
function ring(members, radius = 200) {
  const angle = (place) => (2 * Math.PI * place) / members.length - Math.PI / 2;
  return new Map(
    members.map((member, at) => [
      member,
      [radius * Math.cos(angle(at)), radius * Math.sin(angle(at))],
    ]),
  );
}

const canvas = (label, ...shapes) =>
  svg(
    "svg",
    { class: "network", viewBox: "-245 -245 490 490", role: "group", "aria-label": label },
    shapes,
  );
const swatch = (colour, ...text) =>
  el("span", null, el("i", { style: { background: colour } }), text);

/** Each player's latest choice, and who meets whom. `draw(round)` gives the picture. */
function meetings(run, rounds, turnTo) {
  const aimed = run.rows.filter((row) => isAimed(run, row) && row.action > 0);
  const choices = run.rows.filter((row) => row.choice != null && !isAimed(run, row));
  const players = distinct(run.rows.flatMap((row) => [row.player, row.other ?? row.player])).sort(
    (a, b) => a - b,
  );
  const uses = new Map();
  for (const row of choices) uses.set(row.choice, (uses.get(row.choice) ?? 0) + 1);
  const names = [...uses.keys()].sort((a, b) => uses.get(b) - uses.get(a)).slice(0, COLOURS.length);
  const kindOf = (row) => (names.includes(row.choice) ? names.indexOf(row.choice) : names.length);
  const colourOf = (kind) => (kind < names.length ? COLOURS[kind] : OTHER);
  const [places, labels] = [ring(players), ring(players, 232)];
  const size = Math.min(17, 560 / players.length);

  function tally(latest) {
    const counts = Array(names.length + 1).fill(0);
    for (const row of latest.values()) counts[kindOf(row)]++;
    return counts;
  }

  function timeline() {
    const count = Math.min(rounds.length, TIMELINE_POINTS);
    const [latest, columns] = [new Map(), []];
    for (let point = 1, next = 0; point <= count; point++) {
      const round = rounds[Math.ceil((point * rounds.length) / count) - 1];
      for (; choices[next]?.round <= round; next++) latest.set(choices[next].player, choices[next]);
      let sum = 0;
      columns.push(tally(latest).map((held) => players.length - (sum += held)));
    }
    const area = (kind) =>
      `M0,${players.length}${columns.map((tops) => `V${tops[kind]}h1`).join("")}V${players.length}Z`;
    const areas = columns[0]
      .map((_, kind) => svg("path", { d: area(kind), fill: colourOf(kind) }))
      .reverse();
    const onclick = (event) => {
      const box = event.currentTarget.getBoundingClientRect();
      turnTo(Math.floor(((event.clientX - box.left) / box.width) * rounds.length));
    };
    const cursor = svg("line", { y2: players.length, class: "cursor" });
    const frame = {
      class: "timeline",
      viewBox: `0 0 ${count} ${players.length}`,
      preserveAspectRatio: "none",
      onclick,
    };
    const chart = svg("svg", frame, areas, cursor);
    return (round) => {
      const x = ((rounds.indexOf(round) + 0.5) * count) / rounds.length;
      dress(cursor, { x1: x, x2: x }, []);
      return chart;
    };
  }
  const chartAt = timeline();

  function node(player, row) {
    const [[x, y], [labelX, labelY]] = [places.get(player), labels.get(player)];
    const shape = {
      cx: x,
      cy: y,
      r: size,
      fill: row ? colourOf(kindOf(row)) : "#e4e8ec",
      class: row?.agent === "rule" && "bound",
    };
    return svg(
      "g",
      {
        class: "node",
        "data-player": player,
        "data-choice": row?.choice,
        onclick: () => row && go({ at: row.index, tab: null }, true),
      },
      svg("title", null, `Player ${player}${row ? `, ${row.role}: ${row.choice}` : ""}`),
      svg("circle", shape),
      size > 9 && [
        svg("text", { x, y }, row && [...row.choice].slice(0, 3).join("")),
        svg("text", { x: labelX, y: labelY, class: "outer" }, player),
      ],
    );
  }

  // It bends to one side, so that two opposite ones both show.
  function arrow(row) {
    const [[x1, y1], [x2, y2]] = [places.get(row.player), places.get(row.other)];
    const at = (along, aside) => [
      x1 + (x2 - x1) * along + (y2 - y1) * aside,
      y1 + (y2 - y1) * along - (x2 - x1) * aside,
    ];
    const end = 1 - (size + 6) / Math.hypot(x2 - x1, y2 - y1);
    const [x, y] = at(0.72, 0.085);
    return svg(
      "g",
      { class: "aimed", "data-aim": `${row.player} ${row.other} ${row.action}` },
      svg("path", { d: `M${x1},${y1}Q${at(0.5, 0.12)} ${at(end, 0.02)}` }),
      svg("polygon", { points: [at(end + 0.01, 0.018), at(end - 0.035, 0.043), at(end - 0.04, 0.016)] }),
      svg("text", { x, y }, row.choice),
    );
  }

  return (round) => {
    const latest = new Map(
      choices.filter((row) => row.round <= round).map((row) => [row.player, row]),
    );
    const met = choices.filter((row) => row.round === round && row.other != null);
    const pairs = new Map(met.map((row) => [[row.player, row.other].sort().join(), row]));
    const edges = [...pairs.values()].map((row) => {
      const [[x1, y1], [x2, y2]] = [places.get(row.player), places.get(row.other)];
      const same = latest.get(row.other)?.choice === row.choice;
      return svg("line", { x1, y1, x2, y2, class: same ? "meeting" : "meeting apart" });
    });
    const held = tally(latest).map(
      (count, kind) =>
        count > 0 && swatch(colourOf(kind), verbatim(names[kind] ?? "others"), ` × ${count}`),
    );
    return [
      chartAt(round),
      el("p", { class: "legend" }, held),
      canvas(
        `The players after round ${round}`,
        edges,
        aimed.filter((row) => row.round === round).map(arrow),
        players.map((player) => node(player, latest.get(player))),
      ),
      note(
        "Colour is each player's latest choice; the band above stacks them over the whole run. ",
        run.aimed.size
          ? "An arrow shows what a player aimed at another in this round, such as points of punishment; 0 has none. "
          : "A line joins those who meet in this round, dashed if they differ. ",
        choices.some((row) => row.agent === "rule") &&
          "A black ring marks a player who has no choice, such as a committed one. ",
        "Click a player for that decision.",
      ),
    ];
  };
}

function networkPanel(run) {
  const starts = new Map();
  for (const row of run.rows) if (!starts.has(row.round)) starts.set(row.round, row.index);
  const rounds = [...starts.keys()].sort((a, b) => a - b);
  const last = rounds.length - 1;
  const turnTo = (place) => go({ at: starts.get(rounds[Math.max(0, Math.min(place, last))]), start: null });
  const draw = run.society ? societyOf(run) : meetings(run, rounds, turnTo);
  const slider = el("input", {
    type: "range",
    max: last,
    "aria-label": "Round",
    oninput: () => turnTo(+slider.value),
  });
  const [play, place, picture] = [button("Play", toggle), el("output"), el("div")];
  const start = run.society && button("Start", () => go({ start: address.start ? null : 1 }));
  const controls = el("div", { class: "replay" }, start, play, slider, place);
  const element = el("div", null, controls, picture);
  const pause = Math.min(1200, Math.max(60, (1000 * REPLAY_SECONDS) / rounds.length));
  const stride = Math.max(1, Math.round((rounds.length * pause) / (1000 * REPLAY_SECONDS)));
  let timer;

  function toggle() {
    if (timer) timer = clearInterval(timer);
    else {
      if (+slider.value === last || address.start) turnTo(0);
      timer = setInterval(
        () =>
          element.isConnected && isAddressed(run) && +slider.value < last ? turnTo(+slider.value + stride) : toggle(),
        pause,
      );
    }
    fill(play, timer ? "Pause" : "Play");
  }

  function update(row) {
    slider.value = rounds.indexOf(row.round);
    const atStart = Boolean(start && address.start);
    start?.setAttribute("aria-pressed", atStart);
    fill(place, atStart ? "Before round 1" : `Round ${figure(row.round)} of ${figure(rounds[last])}`);
    fill(picture, draw(atStart ? 0 : row.round));
  }
  return { element, update };
}
