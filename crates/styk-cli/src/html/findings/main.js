// Ties the list to the view. The address ends in the chosen finding's number, so a link can name one.

const PART_COLOURS = ["#c3cad3", "#a9bdd1", "#cfc8b8", "#aec4bc", "#bdb9cf", "#9faab8", "#d3c0b8"];
const FADED_COLOUR = "#b4bdc9";
const CURVE_COLOUR = "#e0142c";

// More would hide the assembly in the overview.
const MAX_PINS = 25;
const MAX_CURVES = 8;

const STEP_KEYS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 10, PageUp: -10 };

let viewer = null;

// A gap turns the view, and leaving it turns the view back.
let anglesBeforeGap;

const list = new FindingList(choose, () => (list.chosen && !list.shown.includes(list.chosen) ? choose(null) : paint()));

const curveOf = (finding) => (finding.curve ? [{ stored: finding.curve, colour: CURVE_COLOUR }] : []);

function overview() {
  const pinned = list.shown.filter((it) => it.kind !== "touch" || list.shown[0].kind === "touch").slice(0, MAX_PINS);
  return {
    colourOf: (part) => PART_COLOURS[data.stage.parts[part].model % PART_COLOURS.length],
    lines: pinned.length <= MAX_CURVES ? pinned.flatMap(curveOf) : [],
    pins: pinned.map((it) => ({ point: it.location, text: it.number, className: it.kind, onclick: () => choose(it) })),
  };
}

// The larger part is see-through, since it is the one that hides the spot.
function closeUp(finding) {
  const { parts, kind, location, points: gap } = finding;
  const [small, large] = kind === "contained" ? parts : [...parts].sort((a, b) => radiusOf(a) - radiusOf(b));
  return {
    colourOf: (part) => PAIR_COLOURS[parts.indexOf(part)] ?? FADED_COLOUR,
    solid: [small],
    glass: [large],
    lines: curveOf(finding),
    gap,
    pins: [{ point: location, text: sizeText(finding) || kind, className: gap ? `${kind} bare` : kind }],
  };
}

// Close enough to see the fault, and far enough to know the smaller part.
function viewpoint({ parts, kind, location, curve, points: gap, distance }) {
  const size = Math.min(...parts.map(radiusOf)) || viewer.camera.sceneRadius / 20;
  if (curve) return { center: curve.center, radius: Math.max(1.7 * curve.radius, Math.min(1.5 * size, 8 * curve.radius), size / 20) };
  if (!gap) return { center: location, radius: (kind === "contained" ? 7 : 2) * size };
  const radius = Math.max(3 * distance, clamp(40 * distance, size / 3, 2 * size));
  return { center: location, radius, ...viewer.anglesThrough(gap, parts) };
}

function paint() {
  viewer?.show(list.chosen ? closeUp(list.chosen) : overview());
}

function flyTo(finding, instantly) {
  const { yaw, pitch } = viewer.camera;
  if (finding) viewer.flyTo({ ...anglesBeforeGap, ...viewpoint(finding) }, instantly);
  else viewer.fit(instantly, anglesBeforeGap);
  anglesBeforeGap = finding?.points && (anglesBeforeGap ?? { yaw, pitch });
}

function choose(finding, instantly) {
  byId("detail").replaceChildren(...detailOf(finding, () => choose(null)));
  list.mark(finding);
  try {
    history.replaceState(null, "", finding ? `#${finding.number}` : location.href.split("#")[0]);
  } catch {
    // Previews in a sandbox have no address to change.
  }
  paint();
  if (viewer) flyTo(finding, instantly);
}

const linked = () => findings[Number(location.hash.slice(1)) - 1] ?? null;

document.onkeydown = (event) => {
  const isTyping = event.target === byId("search") && event.key.length === 1;
  if (isTyping || isShortcut(event)) return;
  if (STEP_KEYS[event.key]) list.step(STEP_KEYS[event.key]);
  else if (event.key === "/") byId("search").focus();
  else if (event.key === "Escape") return choose(null);
  else return;
  event.preventDefault();
};
window.onhashchange = () => choose(linked());

writeHeader();
writeNotes();
writeOpenParts();
choose(linked());
// glTF has y up; CAD formats have z up.
viewer = await Viewer.open(byId("view"), data.sources.every((it) => /\.gl(b|tf)$/i.test(it)) ? "y" : "z");
choose(list.chosen, true);
