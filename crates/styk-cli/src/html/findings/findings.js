// The findings, and what is known of their parts.

const KINDS = {
  contained: { title: "Contained", many: "contained", meaning: "The first part lies wholly in the material of the second." },
  clash: { title: "Clash", many: "clashes", meaning: "No move shorter than the depth parts them." },
  near: { title: "Near", one: "too near", many: "too near", meaning: "The parts are closer than the clearance." },
  tessellation: { title: "Tessellation", one: "overlap of facets", many: "overlaps of facets", meaning: "The facets overlap by no more than their chord error, so the true surfaces may not." },
  touch: { title: "Touch", many: "touches", meaning: "The parts meet within the touch tolerance." },
  fixed: { title: "Fixed", many: "fixed", meaning: "The baseline has this fault, and this check does not." },
};

const nameOf = (part) => data.stage.parts[part].name;
const radiusOf = (part) => data.stage.models[data.stage.parts[part].model]?.radius ?? 0;
const openParts = new Set(data.open);

// The `parts` of a fixed finding are those of its `names` that are still there.
const findings = [
  ...data.findings.map((finding) => ({ ...finding, names: finding.parts.map(nameOf) })),
  ...data.fixed.map((finding) => ({ ...finding, kind: "fixed", was: finding.kind })),
].map((finding, index) => ({ sites: [], ...finding, number: index + 1 }));

const isKnown = (finding) => finding.new === false;
const isPressFit = (finding) => finding.kind === "clash" && !finding.fault;

// The radius of the smaller part.
const scaleOf = ({ parts }) => (parts.length ? Math.min(...parts.map(radiusOf)) : 0);

// A link names the two parts, by their ids if they have any, and the place. So it outlives the order of findings.
const keysOf = (finding) => finding.ids ?? finding.names;

function linkTo(finding) {
  const [a, b] = keysOf(finding);
  return `#${new URLSearchParams({ a, b })}&at=${finding.location.map((x) => encodeURIComponent(figure(x, 10)))}`;
}

// Namesakes are numbered in the order of the file, which the next export may change. So their place tells them apart.
function findingAt(hash) {
  if (/^#\d+$/.test(hash)) return findings[hash.slice(1) - 1];
  const query = new URLSearchParams(hash.slice(1));
  const [keys, place] = [[query.get("a") ?? "", query.get("b") ?? ""], query.get("at")?.split(",").map(Number)];
  const pairOf = (names) => JSON.stringify(names.map((name) => name.normalize()).sort());
  const stems = (names) => names.map((name) => name.replace(/ #\d+$/, ""));
  const miss = (finding) => (place?.length === 3 ? norm(minus(finding.location, place)) : NaN);
  const isSame = (finding) => pairOf(keysOf(finding)) === pairOf(keys);
  const wanted = pairOf(stems(keys));
  const alike = findings.filter((finding) => pairOf(stems(keysOf(finding))) === wanted);
  const there = alike.filter((finding) => miss(finding) <= 2 * scaleOf(finding)).sort((a, b) => miss(a) - miss(b) || isSame(b) - isSame(a));
  const isNumbered = wanted !== pairOf(keys);
  return isNumbered && place ? there[0] : (alike.find(isSame) ?? there[0]);
}
