// The list of cells, and the list of one cell's runs.
"use strict";

const titleOf = (cell) => `${study.games[study.cells[cell].game]}: ${study.cells[cell].title}`;

/** Counts of flagged decisions, each a link to them. */
function flagColumns(place) {
  return Object.entries(FLAGS).map(([flag, { title }]) => ({
    title,
    value: (row) => row[flag],
    show: (row) =>
      row[flag]
        ? el("b", { class: "flag" }, link({ ...place(row), flag }, figure(row[flag])))
        : "0",
  }));
}

function chosenTasks() {
  const [models, cells] = [address.model?.split(","), address.cell?.split(",")];
  const behind = address.target && (study.targets[address.target]?.cells ?? []);
  return study.tasks.filter(
    ({ model, cell }) =>
      (!models || models.includes(model)) &&
      (!cells || cells.includes(cell)) &&
      (!behind || behind.includes(cell)) &&
      (!address.game || study.cells[cell].game === address.game),
  );
}

function cellsView() {
  const tasks = chosenTasks().filter((task) => !flagOf() || task[flagOf()]);
  const open = (task) => ({ ...placeOf(task), measure: address.measure, ...sought() });
  const outcome = (task) => [
    el("span", { class: "unit" }, spaced(study.cells[task.cell].primary)),
    figure(task.outcome, false),
  ];
  const columns = [
    { title: "Model", left: true, value: (task) => task.model, show: (task) => task.model },
    {
      title: "Cell",
      left: true,
      value: (task) => task.cell,
      show: (task) => link(open(task), task.cell),
    },
    {
      title: "Title",
      left: true,
      value: (task) => titleOf(task.cell),
      show: (task) => el("span", { class: "prose" }, study.cells[task.cell].title),
    },
    { title: "Runs", value: (task) => task.runs },
    { title: "Decisions", value: (task) => task.decisions },
    { title: "Mean outcome", value: (task) => task.outcome, show: outcome },
    { title: "Median legal mass", value: (task) => task.mass },
    ...flagColumns(placeOf),
  ];
  const total = (key) => tasks.reduce((sum, task) => sum + task[key], 0);
  const several = address.model?.includes(",") ? [[address.model, "Those of the entry"]] : [];
  const models = distinct(study.tasks.map((task) => task.model)).map((model) => [model, model]);
  const behind = address.target
    ? (study.targets[address.target]?.label ?? address.target)
    : address.cell && "an entry";
  return [
    el("h1", null, behind ? `The runs behind ${behind}` : "Transcripts"),
    el(
      "p",
      { class: "lead" },
      `${study.title}: ${counted(total("runs"), "run")} and ${counted(total("decisions"), "decision")}. `,
      tasks.length < study.tasks.length && link({}, "Show all"),
    ),
    distinct(Object.values(study.withheld)).map((entry) =>
      note(`Runs that describe participants are left out, since ${entry} does not set may_publish.`),
    ),
    el(
      "div",
      { class: "controls" },
      menu("Model", "model", [["", "All"], ...several, ...models]),
      menu("Game", "game", [["", "All"], ...Object.entries(study.games)]),
      searchControls(),
    ),
    searchThrough(tasks),
    tasks.length ? sortable(columns, tasks) : el("p", null, "No cell of this study matches."),
    note(`The last three columns count decisions. A legal mass below ${study.lowMass} is low.`),
  ];
}

async function runsView(task) {
  const runs = (await load(task.id)).runs.map((run, number) => ({ ...run, number }));
  const place = (run) => ({ ...placeOf(task), run: run.number });
  const first = address.measure ?? study.cells[task.cell].primary;
  const names = distinct(runs.flatMap((run) => Object.keys(run.measures)));
  const measures = names.sort((a, b) => (b === first) - (a === first));
  const open = (run) => link({ ...place(run), ...sought() }, `Run ${run.number}`);
  const columns = [
    { title: "Run", left: true, value: (run) => run.number, show: open },
    ...measures.map((name) => ({
      title: spaced(name).replace(/^./, (letter) => letter.toUpperCase()),
      chosen: name === first,
      value: (run) => run.measures[name],
    })),
    { title: "Decisions", value: (run) => run.decisions },
    ...flagColumns(place),
  ];
  const listed = runs.filter((run) => !flagOf() || run[flagOf()]);
  const mass = task.mass == null ? "" : `, median legal mass ${figure(task.mass)}`;
  const compare = { ...placeOf(task), run: 0, tab: "compare" };
  return [
    el("h1", null, titleOf(task.cell)),
    el(
      "p",
      { class: "lead" },
      `${task.model}, ${counted(task.runs, "run")}${mass}. `,
      task.baseline && link(compare, `Compare the prompt with ${task.baseline}`),
    ),
    el("div", { class: "controls" }, searchControls()),
    searchThrough([task]),
    listed.length ? sortable(columns, listed) : el("p", null, "No run of this cell has that flag."),
    note(
      "A dash is a measure that the run does not define. The last three columns count decisions.",
    ),
  ];
}
