// The diffusion society: who has joined, their ties, and each round's messages.
"use strict";

const TIE_COLOURS = { positive: "#029e73", negative: "#d55e00", general: "#aab2ba" };

/** The society once `round` has been played. Round 0 gives its starting network. */
function societyAfter(run, round) {
  const founders = Object.entries(run.society.founders);
  const agents = new Map(
    founders.map(([number, profile]) => [+number, { profile, founder: +number }]),
  );
  const ties = new Map();
  const tie = (from, to, sign) => ties.set(`${from} ${to}`, { from, to, sign });
  for (const given of run.society.ties) tie(...given);
  for (const row of run.rows.filter((row) => row.round <= round && row.note && row.other != null)) {
    const noted = JSON.parse(row.note);
    if (row.role === "becomes") tie(row.player, row.other, noted.now);
    if (noted.recruit) {
      agents.set(row.other, { profile: noted.recruit, founder: agents.get(row.player).founder });
      tie(row.player, row.other, noted.tie);
      if (run.about.rules.tie_returned) tie(row.other, row.player, noted.tie);
    }
  }
  return { agents, ties };
}

function societyOf(run) {
  const everyone = societyAfter(run, Infinity).agents;
  const order = [...everyone.keys()].sort(
    (a, b) => everyone.get(a).founder - everyone.get(b).founder || a - b,
  );
  const places = ring(order, 215);
  const size = Math.min(17, 600 / order.length);

  // It bends to one side, so that two opposite ones both show, and stops short of its end.
  function arc(from, to, bend, attributes) {
    const [[x1, y1], [x2, y2]] = [places.get(from), places.get(to)];
    const [x, y] = [(x1 + x2) * 0.3 + (y2 - y1) * bend, (y1 + y2) * 0.3 - (x2 - x1) * bend];
    const short = (size + 3) / Math.hypot(x2 - x, y2 - y);
    return svg("path", {
      d: `M${x1},${y1}Q${x},${y} ${x2 + (x - x2) * short},${y2 + (y - y2) * short}`,
      ...attributes,
    });
  }

  function node(number, { profile, founder }, round, told) {
    const [x, y] = places.get(number);
    const turn = run.rows.find((row) => row.player === number && row.round >= round);
    return svg(
      "g",
      {
        class: "node",
        "data-player": number,
        onclick: () => turn && go({ at: turn.index, tab: null }, true),
      },
      svg("title", null, `Agent ${number}: ${Object.values(profile).join("; ")}`),
      svg("circle", { cx: x, cy: y, r: size, fill: COLOURS[(founder - 1) % COLOURS.length], class: told && "bound" }),
      size > 8 && svg("text", { x, y }, number),
    );
  }

  return (round) => {
    const { agents, ties } = societyAfter(run, round);
    const sent = run.rows.filter(
      (row) => row.round === round && row.role === "message" && row.other != null,
    );
    const news = run.society.news.filter((message) => message.arrives === round);
    const told = news.map((message) => message.recipient);
    const frame = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7 };
    const head = ([id, fill]) =>
      svg("marker", { id, orient: "auto", ...frame }, svg("path", { d: "M0,0L8,4L0,8Z", fill }));
    const said = (row) => [
      link(
        { ...address, at: row.index, tab: null },
        `${row.player} to ${row.other}${row.note ? ", a recruit" : ""}`,
      ),
      " ",
      el("bdi", null, verbatim(row.text, pattern())),
    ];
    return [
      el(
        "p",
        { class: "legend" },
        Object.entries(TIE_COLOURS).map(([sign, colour]) => swatch(colour, `${sign} tie`)),
        swatch("#1d232a", "message, dashed"),
      ),
      canvas(
        round ? `The society after round ${round}` : "The starting network",
        Object.entries({ ...TIE_COLOURS, message: "#1d232a" }).map(head),
        [...ties.values()].map(({ from, to, sign }) =>
          arc(from, to, 0.05, {
            class: "tie",
            "marker-end": `url(#${sign})`,
            stroke: TIE_COLOURS[sign],
            "data-tie": `${from} ${to} ${sign}`,
          }),
        ),
        sent.map((row) =>
          arc(row.player, row.other, 0.14, { class: "sent", "marker-end": "url(#message)" }),
        ),
        [...agents].map(([number, agent]) => node(number, agent, round, told.includes(number))),
      ),
      note(
        `${counted(agents.size, "agent")} ${round ? "at the end of this round" : "at the start"}, coloured by founder. `,
        "A tie's arrow runs from the agent who holds it. ",
        told.length > 0 && "A black ring marks those whom the source tells in this round. ",
        "Click an agent for its prompt.",
      ),
      round > 0 && el("h3", null, `${counted(sent.length, "message")} written in this round`),
      news.length > 0 && note(`The source tells ${told.join(", ")}: ${news[0].text}`),
      el(
        "ul",
        { class: "messages" },
        sent.map((row) => el("li", null, said(row))),
      ),
    ];
  };
}
