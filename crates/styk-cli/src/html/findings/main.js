// Ties the list to the view. The address names the chosen finding.

const PART_COLOURS = ["#c3cad3", "#a9bdd1", "#cfc8b8", "#aec4bc", "#bdb9cf", "#9faab8", "#d3c0b8"];
const FADED_COLOUR = "#b4bdc9";
const CURVE_COLOUR = "#e0142c";

// More would hide the assembly in the overview.
const MAX_PINS = 25;
const MAX_CURVES = 8;
const MAX_SITE_LABELS = 8;

const STEP_KEYS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 10, PageUp: -10 };

let viewer = null;

// A gap turns the view, and leaving it turns the view back.
let anglesBeforeGap;

const list = new FindingList(choose, (isOtherGroup) => (isOtherGroup || (list.chosen && !list.scope.includes(list.chosen)) ? choose(null) : paint()));

const curveOf = (finding) => (finding.curve ? [{ stored: finding.curve, colour: CURVE_COLOUR }] : []);

// The parts of the open group, if there is one.
const groupParts = () => [...new Set(list.open?.members.flatMap((it) => it.parts))];

function overview() {
  const faults = list.scope.filter((it) => it.fails);
  const pinned = (faults.length ? faults : list.scope).slice(0, MAX_PINS);
  const isOwn = (part) => nameOf(part) === list.open?.title;
  return {
    colourOf: (part) => (isOwn(part) ? PAIR_COLOURS[0] : PART_COLOURS[data.stage.parts[part].model % PART_COLOURS.length]),
    solid: groupParts(),
    lines: pinned.length <= MAX_CURVES ? pinned.flatMap(curveOf) : [],
    pins: pinned.map((it) => ({ point: it.location, text: it.number, className: it.kind, onclick: () => choose(it) })),
  };
}

// The larger part is see-through, since it is the one that hides the spot.
function closeUp(finding) {
  const { parts, names, kind, location, sites, points: gap } = finding;
  const ordered = kind === "contained" ? parts : [...parts].sort((a, b) => radiusOf(a) - radiusOf(b));
  const sitePin = (site, place) => ({ point: site.location, text: `site ${place + 1}`, className: `${kind} bare` });
  return {
    colourOf: (part) => PAIR_COLOURS[names.indexOf(nameOf(part))] ?? FADED_COLOUR,
    solid: ordered.slice(0, 1),
    glass: ordered.slice(1),
    lines: curveOf(finding),
    gap,
    pins: [
      { point: location, text: (kind !== "fixed" && sizeText(finding)) || kindText(finding), className: gap ? `${kind} bare` : kind },
      ...(sites.length > 1 ? sites.slice(0, MAX_SITE_LABELS).map(sitePin) : []),
    ],
  };
}

const sizeOf = (finding) => scaleOf(finding) || viewer.camera.sceneRadius / 20;

// Close enough to see the fault, and far enough to know the smaller part.
const around = ({ center, radius }, size) => ({ center, radius: Math.max(1.7 * radius, Math.min(1.5 * size, 8 * radius), size / 20) });

function viewpoint(finding) {
  const [{ parts, kind, location, curve, points: gap, distance }, size] = [finding, sizeOf(finding)];
  // Of a known pair, the place to look at is the new one.
  const fresh = finding.sites.find((site) => site.new);
  if (fresh || curve) return around(fresh ?? curve, size);
  if (!gap) return { center: location, radius: (kind === "contained" ? 7 : 2) * size };
  const radius = Math.max(3 * distance, clamp(40 * distance, size / 3, 2 * size));
  return { center: location, radius, ...viewer.anglesThrough(gap, parts) };
}

function visit({ location, center = location, radius }) {
  viewer?.flyTo(around({ center, radius: radius || sizeOf(list.chosen) / 4 }, sizeOf(list.chosen)), false, location);
}

function paint() {
  viewer?.show({ ...(list.chosen ? closeUp(list.chosen) : overview()), open: data.open });
}

function flyTo(finding, instantly) {
  const { yaw, pitch } = viewer.camera;
  const group = groupParts().map((part) => viewer.parts[part]).filter((part) => part.model);
  if (finding) viewer.flyTo({ ...anglesBeforeGap, ...viewpoint(finding) }, instantly, (finding.sites.find((site) => site.new) ?? finding).location);
  else viewer.fit(instantly, anglesBeforeGap, group.length ? group : undefined);
  anglesBeforeGap = finding?.points && (anglesBeforeGap ?? { yaw, pitch });
}

function show(finding, instantly) {
  byId("detail").replaceChildren(...detailOf(finding, { onClose: () => choose(null), onName: (name) => list.filter.reset(name), onSite: visit }));
  list.mark(finding);
  paint();
  if (viewer) flyTo(finding, instantly);
}

function choose(finding) {
  try {
    history.replaceState(null, "", finding ? linkTo(finding) : location.href.split("#")[0]);
  } catch {
    // Previews in a sandbox have no address to change.
  }
  show(finding);
}

function followLink(hash) {
  const finding = (hash && findingAt(hash)) || null;
  if (finding && !list.shown.includes(finding)) list.filter.reset();
  show(finding);
  if (hash && !finding) byId("detail").prepend(element("p", "warning", missingText(hash)));
}

document.onkeydown = (event) => {
  const isTyping = event.target.matches("select") || (event.target.matches("input") && event.key !== "Escape");
  if (isTyping || isShortcut(event)) return;
  if (STEP_KEYS[event.key]) list.step(STEP_KEYS[event.key]);
  else if (event.key === "/") byId("search").focus();
  else if (event.key === "Escape") return event.target.matches("input") ? event.target.blur() : choose(null);
  else return;
  event.preventDefault();
};
window.onhashchange = () => followLink(location.hash);

writeHeader();
writeNotes();
writeOpenParts();
followLink(location.hash);
// glTF has y up; CAD formats have z up.
viewer = await Viewer.open(byId("view"), data.sources.every((it) => /\.gl(b|tf)$/i.test(it)) ? "y" : "z");
paint();
if (viewer) flyTo(list.chosen, true);
