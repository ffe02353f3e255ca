// What every page needs: its data, and elements and numbers as text.

const byId = (id) => document.getElementById(id);

const data = JSON.parse(byId("data").textContent);

// Strings among the children become text nodes, never markup.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function button(className, onclick, ...children) {
  return Object.assign(element("button", className, ...children), { onclick });
}

// The two bodies that a page is speaking of.
const PAIR_COLOURS = ["#f5a031", "#3f8cf0"];

function swatch(colour) {
  const made = element("i", "swatch");
  made.style.background = colour;
  return made;
}

// The rows of a <dl>, from [term, ...description].
const facts = (rows) => rows.flatMap(([term, ...rest]) => [element("dt", "", term), element("dd", "", ...rest)]);

const grouped = (count) => count.toLocaleString("en-US");
const counted = (count, one, many = `${one}s`) => `${grouped(count)} ${count === 1 ? one : many}`;

function figure(number, digits = 3) {
  const rounded = Number(number.toPrecision(digits));
  const size = Math.abs(rounded);
  return size > 0 && (size < 1e-4 || size >= 1e9) ? rounded.toExponential() : String(rounded);
}

const withUnit = (text) => (data.unit ? `${text} ${data.unit}` : text);

// Metres are too large a unit for gaps and depths, unless the page must agree with a table.
const lengthText = (length) =>
  data.unit === "m" && !data.keepsUnit && Math.abs(length) < 1 ? `${figure(length * 1000)} mm` : withUnit(figure(length));

// With the digits that tell apart points a ten-thousandth of `size` from each other.
function pointText(point, size) {
  const step = 10 ** Math.floor(Math.log10(size || 1) - 4);
  return withUnit(point.map((x) => figure(Math.round(x / step) * step, 14)).join(", "));
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// The largest of 1, 2 or 5 times a power of ten that is at most `limit`.
function roundStep(limit) {
  const power = 10 ** Math.floor(Math.log10(limit));
  return power * ([5, 2].find((factor) => factor * power <= limit) ?? 1);
}

const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

function writeNotes() {
  byId("notes").append(...data.notes.map((note) => element("li", "warning", note)));
  byId("notes").hidden = data.notes.length === 0;
}
