// All that is on screen follows from the address, so any view can be linked to.
"use strict";

let address = {};
let written; // the address bar as last read or set here
let unwritten;

function linkTo(keys) {
  const kept = Object.entries({ ...keys, from: address.from });
  const given = kept.filter(([, value]) => value != null && value !== "");
  return `#${new URLSearchParams(given)}`.replaceAll("%2C", ",");
}

// A step may be still unwritten, and Back must find it.
const link = (keys, ...children) =>
  el("a", { href: linkTo(keys), onclick: () => writeAddress("replaceState") }, children);
const placeOf = (task) => ({ model: task.model, cell: task.cell });
const keysIn = (hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));

const isAddressed = ({ task, number }) =>
  address.model === task.model && address.cell === task.cell && +address.run === number;

/** The report's entry through which the reader came, which `from` names. */
function wayBack() {
  const page = /^([a-z]\w*)-[\d-]+$/.exec(address.from ?? "")?.[1];
  if (!page) return "../index.html";
  return `../${page === "index" ? "" : "pages/"}${page}.html#${address.from}`;
}

function readAddress() {
  clearTimeout(unwritten);
  written = location.hash;
  address = keysIn(written);
  return show();
}

function writeAddress(method) {
  clearTimeout(unwritten);
  if (location.hash !== written) return; // a link was followed, and its event is still to come
  history[method](null, "", linkTo(address));
  written = location.hash;
}

/** Change some keys. Steps leave no history, and are written late, as browsers ration that. */
function go(changes, remembered = false) {
  if (remembered) writeAddress("replaceState");
  address = keysIn(linkTo({ ...address, ...changes }));
  clearTimeout(unwritten);
  if (remembered) writeAddress("pushState");
  else unwritten = setTimeout(writeAddress, 100, "replaceState");
  return show();
}
