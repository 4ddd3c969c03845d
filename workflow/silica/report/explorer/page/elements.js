// Building the page. Strings only ever become text nodes; the page's policy forbids parsing HTML.
"use strict";

function dress(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(node.style, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child || child === 0) node.append(child);
  return node;
}

const el = (tag, attributes, ...children) =>
  dress(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const note = (...children) => el("p", { class: "note" }, children);
const button = (label, onclick, more) => el("button", { type: "button", onclick, ...more }, label);
const spaced = (name) => name.replaceAll("_", " ");
const counted = (count, one) => `${figure(count)} ${one}${count === 1 ? "" : "s"}`;
const distinct = (values) => [...new Set(values)];

const WHOLE = new Intl.NumberFormat("en");
const DECIMAL = new Intl.NumberFormat("en", { minimumFractionDigits: 3 });

function figure(value, whole = Number.isInteger(value)) {
  return value == null ? "–" : (whole ? WHOLE : DECIMAL).format(value).replace("-", "−");
}

// Characters that are invisible or reorder their neighbours.
const UNSEEN =
  /([\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff])/;

/** Text exactly as recorded, with unseen characters named and matches of `pattern` marked. */
function verbatim(text, pattern) {
  const named = (part) =>
    part.split(UNSEEN).map((piece, odd) => {
      if (odd % 2 === 0) return piece;
      const code = `U+${piece.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
      return el("span", { class: "unseen", "data-code": code }, piece);
    });
  const parts = pattern ? text.split(pattern) : [text];
  return parts.map((part, odd) => (odd % 2 ? el("mark", null, named(part)) : named(part)));
}

/** A menu of [value, text] that sets one key of the address. */
function menu(label, key, choices, chosen = address[key], also = {}) {
  let stepping = false;
  // Only someone who steps through the menu by key keeps it; for others, arrows step decisions.
  const onkeydown = (event) => {
    stepping = /^(Arrow|Home|End|Page)/.test(event.key);
    if (event.key === "Enter" || event.key === "Escape") setTimeout(() => select.blur());
  };
  const onchange = () => {
    if (!stepping) select.blur();
    const q = document.getElementsByName("q")[0]?.value;
    go({ ...also, q, [key]: select.value }, true);
  };
  const onpointerdown = () => (stepping = false);
  const options = choices.map(([value, text]) => el("option", { value }, text));
  const select = el("select", { name: key, onchange, onkeydown, onpointerdown }, options);
  select.value = chosen ?? "";
  return el("label", null, el("span", null, label), select);
}

/** A table that sorts as the address says. A column is {title, value, show?, left?, chosen?}. */
function sortable(columns, rows) {
  const body = el("tbody");
  const classOf = (column) => `${column.left ? "left" : ""} ${column.chosen ? "chosen" : ""}`;
  const whole = new Set(
    columns.filter((column) => rows.every((row) => Number.isInteger(column.value(row) ?? 0))),
  );
  const shown = (column, row) => column.show?.(row) ?? figure(column.value(row), whole.has(column));
  const lines = new Map(
    rows.map((row) => [
      row,
      el(
        "tr",
        null,
        columns.map((c) => el("td", { class: classOf(c) }, shown(c, row))),
      ),
    ]),
  );
  const heads = columns.map((column) => {
    const sort = () => {
      go({ sort: address.sort === `-${column.title}` ? column.title : `-${column.title}` });
      arrange();
    };
    return el("th", { scope: "col", class: classOf(column) }, button(column.title, sort));
  });
  let arranged = null;

  /** `sort` holds a column's title, after a minus sign for the descending order. */
  function arrange() {
    if (arranged === address.sort) return;
    arranged = address.sort;
    const sign = arranged?.startsWith("-") ? -1 : 1;
    const column = columns.find(({ title }) => title === arranged?.replace(/^-/, ""));
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[columns.indexOf(column)]?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const order = (a, b) => (a == null) - (b == null) || sign * ((a > b) - (a < b));
    const sorted = column ? rows.toSorted((a, b) => order(column.value(a), column.value(b))) : rows;
    fill(
      body,
      sorted.map((row) => lines.get(row)),
    );
  }
  arrange();
  const table = el("table", null, el("thead", null, el("tr", null, heads)), body);
  return el("div", { class: "scroll", tabindex: 0, onarrange: arrange }, table);
}

function facts(pairs) {
  const given = pairs.filter(([, value]) => value != null);
  return el(
    "dl",
    null,
    given.map(([name, value]) => el("div", null, el("dt", null, name), el("dd", null, value))),
  );
}
